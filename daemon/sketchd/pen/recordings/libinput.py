"""The YAML of `libinput record`.

It is walked as the parser's stream of tokens: a loaded document would take kilobytes for each event,
and would not know its line numbers. Even tokens are slow, so runs of events written just as libinput
writes them go round the parser.
"""

import re
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import yaml

from sketchd.errors import InkError
from sketchd.ink.faults import BadLineError
from sketchd.ink.streams import NumberedLines
from sketchd.pen.codes import EV_KEY, InputEvent
from sketchd.pen.description import Axis, Description
from sketchd.pen.recordings.recording import INTEGER, Recording

MAX_DEPTH = 16  # the format needs 7
_FIVE_INTEGERS = re.compile(rf"{INTEGER}( {INTEGER}){{4}}")
_PLAIN_EVENT = re.compile(r"( +)- \[" + ",".join([rf" *({INTEGER})"] * 5) + r"\](?: +#.*)?\n")

_Place = tuple[str | int, ...]  # keys and list indices, from the top of the document
_Leaf = tuple[int, _Place, list[str]]  # line number, place, values


@dataclass(slots=True)
class _Device:
    description: Description = field(default_factory=Description)
    rows: "array[int]" = field(default_factory=lambda: array("q"))  # five numbers for each event

    def events(self) -> Iterator[InputEvent]:
        for seconds, microseconds, kind, code, value in zip(*[iter(self.rows)] * 5, strict=True):
            yield seconds + microseconds / 1e6, kind, code, value


def read(lines: NumberedLines) -> Recording:
    """Of several devices, take the busiest pen, or else the busiest touch surface."""
    devices: dict[int, _Device] = {}
    stream = _Stream(lines)
    for number, place, values in _leaves(stream):
        try:
            match place:
                case ("version",) if values != ["1"]:
                    raise BadLineError(number, "only version 1 of libinput's format is known")
                case ("devices", int(index), *inner):
                    if index not in devices:
                        devices[index] = _Device()
                    _store(devices[index], inner, values, stream.withheld.pop(number, ()))
        except ValueError:
            raise BadLineError(
                number, "expected a list of whole numbers, five for an event or an axis"
            ) from None
    if not devices:
        raise InkError("the libinput recording lists no device")

    def merit(device: _Device) -> tuple[bool, bool, int]:
        kind = device.description.kind if device.rows else None
        return kind == "pen", kind == "touch", len(device.rows)

    chosen = max(devices.values(), key=merit)
    return Recording(chosen.description, chosen.events())


def _store(device: _Device, place: list[str | int], values: list[str], next_rows: Iterable[int]) -> None:
    match place:
        case ["events", _, "evdev", *_]:
            device.rows.extend(_five_integers(values))
            device.rows.extend(next_rows)
        case ["evdev", "name"]:
            device.description.name = values[0]
        case ["evdev", "codes", kind] if kind == str(EV_KEY):
            device.description.keys = set(map(int, values))
        case ["evdev", "absinfo", code]:
            device.description.axes[int(code)] = Axis(*_five_integers(values))


def _five_integers(values: list[str]) -> Iterator[int]:
    if not _FIVE_INTEGERS.fullmatch(" ".join(values)):
        raise ValueError
    return map(int, values)


def _leaves(stream: "_Stream") -> Iterator[_Leaf]:
    tokens = yaml.parse(stream, Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    try:
        for token in tokens:
            if isinstance(token, yaml.MappingStartEvent):
                yield from _walk(token, tokens, ())
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        raise BadLineError(mark.line + 1 if mark else 1, f"not YAML: {error.problem}") from None
    except yaml.YAMLError:
        raise InkError("not YAML: it holds control characters") from None


def _walk(first: yaml.Event, rest: Iterator[yaml.Event], place: _Place) -> Iterator[_Leaf]:
    """Consume the value that begins with `first`. Its leaves are lists of scalars, and scalars under keys."""
    number = first.start_mark.line + 1 if first.start_mark else 1
    if len(place) > MAX_DEPTH:
        raise BadLineError(number, "nested too deeply for a libinput recording")
    if isinstance(first, yaml.SequenceStartEvent):
        scalars = []
        for index, item in enumerate(rest):
            if isinstance(item, yaml.ScalarEvent):
                scalars.append(item.value)
            elif isinstance(item, yaml.SequenceEndEvent):
                break
            else:
                yield from _walk(item, rest, (*place, index))
        if scalars:
            yield number, place, scalars
    elif isinstance(first, yaml.MappingStartEvent):
        while isinstance(key := next(rest), yaml.ScalarEvent):
            yield from _walk(next(rest), rest, (*place, key.value))
        if not isinstance(key, yaml.MappingEndEvent):
            raise BadLineError(number, "a libinput recording has only plain keys")
    elif not isinstance(first, yaml.ScalarEvent):
        raise BadLineError(number, "a libinput recording has no YAML aliases")
    elif first.value:
        yield number, place, [first.value]


class _Stream:
    """Lines, as the file that the YAML parser wants.

    Of a run of plain events the parser gets the first, which shows where they belong, and then blank lines.
    """

    def __init__(self, lines: NumberedLines) -> None:
        self._lines = lines
        self._after_run: tuple[int, str] | None = None
        self.withheld: dict[int, array[int]] = {}  # the rest of each run, by the line of its first

    def read(self, _size: int = -1, /) -> str:
        number, text = self._after_run or next(self._lines, (0, ""))
        self._after_run = None
        if first := _PLAIN_EVENT.match(text):
            return text + "\n" * self._withhold_run(number, indent=first[1])
        return text

    def _withhold_run(self, first_number: int, indent: str) -> int:
        """Returns how many lines it took."""
        rows = self.withheld[first_number] = array("q")
        next_frame = f"{indent[2:]}- evdev:\n"
        taken = 0
        for number, line in self._lines:
            if (event := _PLAIN_EVENT.match(line)) and event[1] == indent:
                rows.extend(map(int, event.groups()[1:]))
            elif line != next_frame:
                self._after_run = number, line
                break
            taken += 1
        return taken
