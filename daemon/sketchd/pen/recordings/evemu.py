"""The format of evemu-record and evemu-play."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import chain

from sketchd.ink.faults import BadLineError
from sketchd.ink.streams import NumberedLines
from sketchd.pen.codes import EV_ABS, EV_KEY, EV_SYN, InputEvent
from sketchd.pen.description import Axis, Description
from sketchd.pen.recordings.recording import INTEGER, SECONDS, Recording, bad_event

_HEX = "[0-9a-fA-F]{1,4}"
_EVENT = re.compile(rf"\s*E:\s+({SECONDS})\s+({_HEX})\s+({_HEX})\s+({INTEGER})\s*(?:#|$)")
_AXIS = re.compile(rf"{_HEX}(\s+{INTEGER}){{4,5}}")  # the resolution came with version 1.2
_MASK_BYTES_PER_LINE = 8


def read(lines: NumberedLines) -> Recording:
    description = Description()
    masks: defaultdict[int, bytes] = defaultdict(bytes)
    for number, line in lines:
        if line.lstrip().startswith("E:"):
            lines = chain([(number, line)], lines)
            break
        try:
            _read_header_line(line.strip(), description, masks)
        except ValueError:
            raise BadLineError(number, "not a line of an evemu device description") from None
    description.keys = _codes_in(masks[EV_KEY])
    return Recording(description, _events(lines))


def format_header(description: Description) -> str:
    lines = [
        "# EVEMU 1.3",
        f"N: {' '.join(description.name.split())}",
        "I: " + " ".join(f"{number:04x}" for number in description.ids),
        *_mask_lines("P:", description.properties),
        *_mask_lines(f"B: {EV_SYN:02x}", {EV_SYN, EV_KEY, EV_ABS}),
        *_mask_lines(f"B: {EV_KEY:02x}", description.keys),
        *_mask_lines(f"B: {EV_ABS:02x}", description.axes),
        *(
            f"A: {code:02x} {axis.minimum} {axis.maximum} {axis.fuzz} {axis.flat} {axis.resolution}"
            for code, axis in sorted(description.axes.items())
        ),
    ]
    return "\n".join(lines) + "\n"


def format_event(event: InputEvent) -> str:
    seconds, kind, code, value = event
    return f"E: {seconds:.6f} {kind:04x} {code:04x} {value:04d}\n"


def _read_header_line(line: str, description: Description, masks: defaultdict[int, bytes]) -> None:
    tag, fields = line[:2], line[2:].partition("#")[0].split()
    match tag, fields:
        case "N:", _:
            description.name = line[2:].strip()
        case "I:", [_, _, _, _]:
            description.ids = tuple(int(field, 16) for field in fields)
        case "B:", [kind, *mask]:
            masks[int(kind, 16)] += bytes.fromhex(" ".join(mask))
        case "A:", [code, *numbers] if _AXIS.fullmatch(" ".join(fields)):
            description.axes[int(code, 16)] = Axis(*map(int, numbers))
        case "P:" | "L:" | "S:", _:  # properties, LEDs and switches have no bearing on ink
            pass
        case _ if not _is_comment(line):
            raise ValueError(tag)


def _events(lines: NumberedLines) -> Iterator[InputEvent]:
    for number, line in lines:
        if match := _EVENT.match(line):
            seconds, kind, code, value = match.groups()
            yield float(seconds), int(kind, 16), int(code, 16), int(value)
        elif not _is_comment(line):
            raise bad_event(number, line, "expected an evemu event, 'E: SECONDS TYPE CODE VALUE'")


def _is_comment(line: str) -> bool:
    return line.lstrip()[:1] in ("", "#")


def _codes_in(mask: bytes) -> set[int]:
    return {code for code in range(8 * len(mask)) if mask[code // 8] >> code % 8 & 1}


def _mask_lines(prefix: str, codes: Collection[int]) -> Iterator[str]:
    line_count = max(codes, default=0) // (8 * _MASK_BYTES_PER_LINE) + 1
    mask = sum(1 << code for code in codes).to_bytes(line_count * _MASK_BYTES_PER_LINE, "little")
    for start in range(0, len(mask), _MASK_BYTES_PER_LINE):
        yield f"{prefix} {mask[start : start + _MASK_BYTES_PER_LINE].hex(' ')}"
