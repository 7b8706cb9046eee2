"""Cells as spreadsheets and loggers write them."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime

import numpy as np
from numpy.typing import NDArray

from sketchd.errors import InkError
from sketchd.ink.faults import BadLineError, quoted
from sketchd.ink.numbers import to_number

_GROUPED = re.compile(r"\s*-?[1-9]\d{0,2}[.,]\d{3}\s*")
_PLAIN_NUMBERS = "save numbers with a decimal point and no thousands separator"
_STATES = {
    **dict.fromkeys(("1", "true", "yes", "down", "start", "begin", "press"), True),
    **dict.fromkeys(("0", "false", "no", "up", "end", "release", "hover", "cancel"), False),
    **dict.fromkeys(("", "move", "moved", "drag")),
}
_EVENT_PREFIX = re.compile(r"^(pen|pointer|mouse|touch|action)[-_ ]?|[.,]0+$")


def to_decimal(cell: str, name: str) -> float:
    try:
        return float(cell.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        if re.search(r"\d[.,'\s]\d{3}", cell):
            raise InkError(f"{name} is {quoted(cell)}; {_PLAIN_NUMBERS}") from None
        return to_number(cell, name)


@np.errstate(all="ignore")  # what overflows is refused later, as out of range
def to_column(cells: Sequence[str], lines: Sequence[int], name: str, delimiter: str) -> NDArray[np.float64]:
    """One stroke's numbers, which may have decimal commas."""
    if delimiter == ",":
        with suppress(ValueError):
            return np.array(cells, dtype=np.float64)
    values = np.empty(len(cells))
    for index, cell in enumerate(cells):
        try:
            values[index] = to_decimal(cell, name)
        except InkError as error:
            raise BadLineError(lines[index], str(error)) from None
    for mark in ",.":
        marked = [index for index, cell in enumerate(cells) if mark in cell]
        if marked and all(_GROUPED.fullmatch(cells[index]) for index in marked):
            thousands = values.copy()
            thousands[marked] *= 1000
            # A pen moves in small steps, so only a stroke that would be smoother that way is in doubt.
            if mark == delimiter or np.ptp(thousands) < np.ptp(values):
                cause = (
                    f"{name} is {quoted(cells[marked[0]])}, which may have a decimal or a thousands separator"
                )
                raise BadLineError(lines[marked[0]], f"{cause}; {_PLAIN_NUMBERS}")
    return values


def is_date(cell: str) -> bool:
    return ":" in cell


def dates_to_ms(cells: Sequence[str], lines: Sequence[int], name: str) -> NDArray[np.float64]:
    """ISO 8601 dates with times, or times of day."""
    values = []
    for cell, line in zip(cells, lines, strict=True):
        text = cell.strip()
        try:
            moment = datetime.fromisoformat(f"1970-01-01 {text}" if text[2:3] == ":" else text)
        except ValueError:
            cause = f"{name} is {quoted(cell)}, not a number or a time like 14:30:05.120"
            raise BadLineError(line, cause) from None
        values.append(round(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() * 1000, 3))
    return np.array(values)


def to_state(cell: str, name: str) -> bool | None:
    """None if the cell leaves the state as it was."""
    if (word := _event_word(cell)) not in _STATES:
        raise InkError(f"{name} is {quoted(cell)}, not 1 or 0, true or false, or down, move or up")
    return _STATES[word]


def are_events(cells: Sequence[str]) -> bool:
    """Whether they tell of a pen's landing and moving, whatever their column's name."""
    words = set(map(_event_word, cells))
    return "down" in words and words <= _STATES.keys() and not words.isdisjoint(("move", "moved", "drag"))


def _event_word(cell: str) -> str:
    return cell if cell in _STATES else _EVENT_PREFIX.sub("", cell.strip().lower())
