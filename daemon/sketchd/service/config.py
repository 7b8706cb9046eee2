"""The config file. systemd/config.toml explains each key to the user."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import asdict, replace

from sketchd.config_hints import explain
from sketchd.page.settings import label_complaint
from sketchd.pen.events import Button
from sketchd.pen.settings import PenOptions, PenSettings
from sketchd.pen.source import DeviceChoice
from sketchd.places import Places
from sketchd.protocol import PageSettings, RefusedError
from sketchd.service.catalogue import Catalogue
from sketchd.service.errors import ConfigError
from sketchd.service.installed import InstalledModels
from sketchd.service.slices import UNSLICED, Slices

Action = Literal["undo", "redo", "clear", "flush", "hold"]


class Buttons(Struct, frozen=True, forbid_unknown_fields=True):
    stylus: Action | None = None
    stylus2: Action | None = None
    stylus3: Action | None = None

    def actions(self) -> dict[Button, Action]:
        bound: dict[Any, Action | None] = asdict(self)
        return {button: action for button, action in bound.items() if action}


class Remote(Struct, frozen=True, forbid_unknown_fields=True):
    """Endpoints for other machines, beside the local ones."""

    secret_key: str
    client_keys: str
    publish: str | None = None
    control: str | None = None


class Config(Struct, frozen=True, forbid_unknown_fields=True):
    """`ConfigSource.read` fills in the empty strings."""

    model: str = ""
    taught: str = ""
    publish: str = ""
    control: str = ""
    device: str | list[str] = "auto"
    memory_mb: Annotated[int, Meta(ge=100)] = 240
    page: PageSettings = PageSettings()
    pen: PenSettings = PenSettings()
    buttons: Buttons = Buttons()
    remote: Remote | None = None

    @property
    def devices(self) -> DeviceChoice:
        names = [self.device] if isinstance(self.device, str) else self.device
        if names == ["auto"]:
            return "auto"
        return "none" if names in ([], ["none"]) else [Path(name) for name in names]


@dataclass(frozen=True, slots=True)
class ConfigSource:
    """Where a config comes from, so that it can be read again."""

    places: Places
    path: Path | None = None  # the default one, unlike this, need not exist
    overrides: dict[str, Any] = field(default_factory=dict)  # from the command line

    def as_written(self) -> Config:
        path = self.path or self.places.config
        try:
            return _parse(path) if self.path or path.exists() else Config()
        except OSError as error:
            raise ConfigError(f"{error.filename}: {error.strerror}") from None

    def read(self) -> Config:
        """With the overrides, and with the defaults filled in."""
        config, installed = replace(self.as_written(), **self.overrides), InstalledModels(self.places)
        if isinstance(config.devices, list) and {"auto", "none"} & set(map(str, config.devices)):
            raise ConfigError('device is "auto", "none" or a list of devices, but not a mixture')
        return replace(
            config,
            model=config.model or str(installed.folder(installed.history()[-1])),
            taught=config.taught or str(self.places.taught),
            publish=config.publish or self.places.default_endpoint("publish"),
            control=config.control or self.places.default_endpoint("control"),
        )


def read_setup(source: ConfigSource, slices: Slices = UNSLICED) -> tuple[Config, Catalogue]:
    """The config, and its model and examples, checked against each other."""
    config = source.read()
    catalogue = Catalogue(Path(config.model), Path(config.taught), InstalledModels(source.places), slices)
    try:
        model = catalogue.model_for(config.page)
    except RefusedError as error:
        raise ConfigError(f"model in [page]: {error}") from None
    if complaint := label_complaint(config.page, model):
        raise ConfigError(f"labels in [page]: {complaint}")
    return config, catalogue


def _parse(path: Path) -> Config:
    try:
        config = msgspec.toml.decode(path.read_text(encoding="utf-8-sig"), type=Config)
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise ConfigError(f"{path}: {explain(str(error), _TABLES)}") from None

    def beside_config(name: str) -> str:
        return name and str(path.absolute().parent / name)

    if remote := config.remote:
        keys = {key: beside_config(getattr(remote, key)) for key in ("secret_key", "client_keys")}
        config = replace(config, remote=replace(remote, **keys))
    return replace(config, model=beside_config(config.model), taught=beside_config(config.taught))


_TABLES: dict[str, type[Struct]] = {
    "": Config,
    "page": PageSettings,
    "pen": PenSettings,
    "pen.by_id[...]": PenOptions,
    "buttons": Buttons,
    "remote": Remote,
}
