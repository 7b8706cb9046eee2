"""The actions file. docs/gestures.md explains each key to the user."""

import os
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from sketchd.act.chords import Chord, parse_chords
from sketchd.act.errors import ActError
from sketchd.config_hints import explain, nearest
from sketchd.protocol import (
    DEFAULT_VOCABULARY,
    PEN_PAGE_PREFIX,
    Confidence,
    Labels,
    ModelName,
    PageName,
    SettleMs,
    VocabularyNames,
)

EVERY_PEN = PEN_PAGE_PREFIX + "*"

Text = Annotated[str, Meta(min_length=1)]
T = TypeVar("T")


class PageTable(Struct, frozen=True, forbid_unknown_fields=True):
    """Settings of `configure`. The file alone decides what a drawing means, so only one may be unset."""

    settle_ms: SettleMs | UnsetType = UNSET
    labels: Labels | None = None
    sequences: bool = False
    vocabularies: VocabularyNames = (DEFAULT_VOCABULARY,)
    model: ModelName | None = None


class BrokerTable(Struct, frozen=True, forbid_unknown_fields=True):
    host: Text = "localhost"
    port: Annotated[int, Meta(ge=1, le=65535)] | None = None
    tls: bool | None = None
    ca_file: Text | None = None
    username: Text | None = None
    password_file: Text | None = None


class MqttMessage(Struct, frozen=True, forbid_unknown_fields=True):
    topic: Annotated[str, Meta(min_length=1, max_length=1024)]
    payload: str
    qos: Literal[0, 1, 2] = 0  # above 0, a broker may queue it for a lamp that is offline
    retain: bool = False


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    pages: Annotated[tuple[PageName, ...], Meta(min_length=1)] = (EVERY_PEN,)
    min_confidence: Confidence = 0.8
    cooldown_ms: Annotated[float, Meta(ge=0, le=86_400_000)] = 1000
    max_delay_ms: Annotated[float, Meta(ge=1000, le=60_000)] = 2000
    page: PageTable = PageTable()
    broker: BrokerTable = BrokerTable()


class _Document(Settings, frozen=True):
    """The actions are checked one by one, since msgspec's errors do not name the key of a dict."""

    commands: dict[str, Any] = {}
    keys: dict[str, Any] = {}
    mqtt: dict[str, Any] = {}


@dataclass(frozen=True, slots=True)
class ActionsFile:
    """`commands`, `keys` and `mqtt` are by label."""

    path: Path
    settings: Settings
    commands: dict[str, list[str]]
    keys: dict[str, list[Chord]]
    mqtt: dict[str, MqttMessage]

    @property
    def labels(self) -> list[str]:
        return list(dict.fromkeys([*self.commands, *self.keys, *self.mqtt]))

    def beside(self, name: str) -> Path:
        """What a path in the file refers to."""
        return self.path.absolute().parent / os.path.expanduser(name)  # noqa: PTH111  # Path's can raise


def read_actions(path: Path) -> ActionsFile:
    try:
        document = _convert(tomllib.loads(path.read_text(encoding="utf-8-sig")), _Document)
        file = ActionsFile(
            path,
            document,
            _each("commands", document.commands, _command),
            _each("keys", document.keys, _chords),
            _each("mqtt", document.mqtt, _message),
        )
        _check_broker(document.broker)
        if not file.labels:
            raise ActError("there is no action: put a label under [commands], [keys] or [mqtt]")
    except OSError as error:
        raise ActError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise ActError(f"{path}: this is not UTF-8 text: save it as that") from None
    except (ActError, ValueError, RecursionError) as error:
        raise ActError(f"{path}: {error}") from None
    return file


def _convert(value: object, kind: type[T]) -> T:
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        raise ActError(explain(str(error), _TABLES)) from None


def _each(table: str, entries: dict[str, Any], read: Callable[[Any], T]) -> dict[str, T]:
    actions = {}
    for label, entry in entries.items():
        try:
            actions[label] = read(entry)
        except ActError as error:
            raise ActError(f"{label!r} in [{table}]: {_misplacement(label) or error}") from None
    return actions


def _misplacement(key: str) -> str | None:
    """TOML puts a key in the table above it, so a setting at the end of the file is taken for a label."""
    for name, table in _TABLES.items():
        if key in table.__struct_fields__:
            return f"this key belongs in [{name}]" if name else "move this setting above the first table"
    return None


def _command(entry: object) -> list[str]:
    if not (isinstance(entry, list) and entry and all(isinstance(word, str) for word in entry)):
        raise ActError('no shell reads a command, so give a list of strings, such as ["echo", "hello"]')
    if any("\0" in word for word in entry):
        raise ActError("a command cannot hold a null character")
    return entry


def _chords(entry: object) -> list[Chord]:
    names = [entry] if isinstance(entry, str) else entry
    if not (isinstance(names, list) and names and all(isinstance(name, str) for name in names)):
        raise ActError('give keys such as "ctrl+z", or a list of those to press in turn')
    return parse_chords(names)


def _message(entry: object) -> MqttMessage:
    if not isinstance(entry, dict):
        raise ActError('give a table, such as { topic = "lamp", payload = "ON" }')
    for key in entry.keys() - (known := MqttMessage.__struct_fields__):
        raise ActError(f"unknown key {key!r}: did you mean {nearest(key, known)!r}?")
    message = _convert(entry, MqttMessage)
    if {"+", "#"} & set(message.topic) or not message.topic.isprintable():
        raise ActError("a topic to publish on cannot hold +, # or a control character")
    return message


def _check_broker(broker: BrokerTable) -> None:
    if "/" in broker.host or broker.host.count(":") == 1:  # an IPv6 address has more
        raise ActError(
            "host in [broker] is only a name or an address: port, tls and username have their own keys"
        )
    if broker.password_file and not broker.username:
        raise ActError("password_file in [broker] needs a username")
    if broker.ca_file and broker.tls is False:
        raise ActError("ca_file in [broker] is of no use with tls = false")


_TABLES: dict[str, type[Struct]] = {"": _Document, "page": PageTable, "broker": BrokerTable}
