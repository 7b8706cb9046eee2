"""What evtest prints, saved or pasted from a terminal."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from sketchd.ink.faults import BadLineError
from sketchd.ink.streams import NumberedLines
from sketchd.pen.codes import EV_ABS, EV_KEY, EV_SYN, SYN_DROPPED, SYN_MT_REPORT, SYN_REPORT, InputEvent
from sketchd.pen.description import Axis, Description
from sketchd.pen.recordings.recording import INTEGER, SECONDS, Recording, bad_event

_EVENT = re.compile(
    rf"\s*(?:\^C)?Event: time ({SECONDS}), "
    rf"(?:type ([{EV_KEY}{EV_ABS}]) \(\S+ code (\d{{1,5}}) \(\S+ value ({INTEGER})\s*$|[-+>]+ (SYN_\w+) )"
)
# Events of other types, whose values may be hexadecimal, and what evtest prints as it ends.
_IGNORED = re.compile(
    rf"\s*(Event: time {SECONDS}, type (?![{EV_KEY}{EV_ABS}] )\d+ |\^C|expected \d+|evtest: |$)"
)
_SYN_CODES = {"SYN_REPORT": SYN_REPORT, "SYN_MT_REPORT": SYN_MT_REPORT, "SYN_DROPPED": SYN_DROPPED}
_AXIS_FIELDS = {"Value": "value", "Min": "minimum", "Max": "maximum", "Resolution": "resolution"}


def read(lines: NumberedLines) -> Recording:
    description = Description()
    kind = code = -1
    for number, line in lines:
        match line.split():
            case ["Event:", *_]:
                lines = chain([(number, line)], lines)
                break
            case ["Input", "device", "name:", *words]:
                description.name = " ".join(words).strip('"')
            case ["Event" | "Repeat", "type", text, *_]:
                kind = _integer(text, number)
            case ["Event", "code", text, *_]:
                code = _integer(text, number)
                if kind == EV_KEY:
                    description.keys.add(code)
                elif kind == EV_ABS:
                    description.axes[code] = Axis()
            case [label, text] if kind == EV_ABS and label in _AXIS_FIELDS:
                change = {_AXIS_FIELDS[label]: _integer(text, number)}
                description.axes[code] = replace(description.axis(code), **change)
    return Recording(description, _events(lines))


def _integer(text: str, line_number: int) -> int:
    if not re.fullmatch(INTEGER, text):
        raise BadLineError(line_number, "expected a whole number of up to ten digits")
    return int(text)


def _events(lines: NumberedLines) -> Iterator[InputEvent]:
    for number, line in lines:
        if match := _EVENT.match(line):
            seconds, kind, code, value, syn = match.groups()
            if kind:
                yield float(seconds), int(kind), int(code), int(value)
            elif syn in _SYN_CODES:
                yield float(seconds), EV_SYN, _SYN_CODES[syn], 0
        elif not _IGNORED.match(line):
            raise bad_event(number, line, "expected an evtest event, 'Event: time SECONDS, ...'")
