"""Find a table's header below any title, and with it the delimiter and what each column holds."""

import csv
import re
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from sketchd.ink.faults import BadLineError, NotInkError
from sketchd.ink.numbers import MILLISECONDS_IN
from sketchd.ink.streams import NumberedLines

MAX_TITLE_LINES = 100

_MAX_HEADER_CHARACTERS = 10_000
_NUMBERED = "(id|index|idx|no|nr|num|number)"
_PLACE = "(pos|position|coord|coordinate|abs|pen|point|client|page|offset)?"
_LENGTH = "(px|pixels?|mm|cm|in|pt)?"
_TIME = re.compile(f"(?:t|ts|time|timestamp|datetime|elapsed|elapsedtime)({'|'.join(MILLISECONDS_IN)})?")
# For each role, patterns of names in lower case without punctuation, the surest first.
_NAMES = {
    "x": [f"x{_LENGTH}", f"{_PLACE}x{_PLACE}{_LENGTH}"],
    "y": [f"y{_LENGTH}", f"{_PLACE}y{_PLACE}{_LENGTH}"],
    "t": [_TIME.pattern, "ms|millis|milliseconds|seconds"],
    "stroke": [f"(stroke|trace){_NUMBERED}?"],
    "down": ["(is)?(pen)?down|pen|pen(state|status)|touch|contact|event|eventtype|action"],
    "up": ["(is)?penup"],
    "pressure": ["pressure|force"],
    "drawing": [
        f"(drawing|sketch|example|page|trial|instance){_NUMBERED}?|(gesture|symbol|key){_NUMBERED}",
        f"sample{_NUMBERED}?",
        "id|rep|repetition",
    ],
    "label": ["label|word", "class|category|symbol|gesture|shape|character", "name"],
    "writer": [f"(writer|author|subject|participant|user){_NUMBERED}?"],
}


@dataclass
class Header:
    line: int
    delimiter: str
    cells: list[str]
    columns: dict[str, int]  # by role
    units: list[str] | None = None  # a second row, as loggers write

    def name(self, role: str) -> str:
        return self.cells[self.columns[role]].strip()

    def is_unit_row(self, cells: list[str]) -> bool:
        return not any(map(str.isdigit, "".join(cells))) and all(cells[self.columns[role]] for role in "xy")

    def ms_per_unit(self) -> float | None:
        """If the time column's name gives its unit, or the row of units does."""
        name = _plain(self.name("t"))
        unit = match[1] if (match := _TIME.fullmatch(name)) else name
        return MILLISECONDS_IN.get(unit or _plain(self.units[self.columns["t"]] if self.units else ""))


def find_header(lines: NumberedLines) -> Header:
    """Uses up the lines down to the header."""
    for number, line in islice(lines, MAX_TITLE_LINES):
        for delimiter in ",;\t| " if len(line) < _MAX_HEADER_CHARACTERS else "":
            with suppress(csv.Error):
                cells = next(csv.reader([line.lstrip("#")], delimiter=delimiter, skipinitialspace=True), [])
                names = [_plain(cell) for cell in cells]
                columns = _roles(names)
                has_points = {"x", "y"} <= columns.keys()
                # Between spaces, the words of a title could pass for a header.
                is_title = delimiter == " " and (not has_points or 2 * len(columns) <= len(cells) + 1)
                has_drawings = "drawing" in names and ("label" in columns or "keyid" in names)
                if not is_title and (has_points or has_drawings):
                    _check_unique(number, names, columns)
                    return Header(number, delimiter, cells, columns)
    raise NotInkError(
        "not ink lines, InkML, $1 XML, UNIPEN or a pen recording; "
        "and as CSV it needs a header row that names the columns x and y"
    )


def _roles(names: list[str]) -> dict[str, int]:
    columns: dict[str, int] = {}
    for role, patterns in _NAMES.items():
        for pattern in patterns:
            for index, name in enumerate(names):
                if role not in columns and re.fullmatch(pattern, name):
                    columns[role] = index
    return columns


def _check_unique(line: int, names: list[str], columns: dict[str, int]) -> None:
    for index in columns.values():
        if names.count(names[index]) > 1:
            raise BadLineError(line, f"two columns are named {names[index]!r}; rename one")


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())
