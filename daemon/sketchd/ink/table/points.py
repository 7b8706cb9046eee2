"""Rows of points, gathered into strokes and drawings."""

import logging
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sketchd.errors import InkError
from sketchd.ink.drawing import MAX_DRAWING_POINTS, MAX_DRAWING_STROKES, MAX_STROKE_POINTS, Drawing, Stroke
from sketchd.ink.faults import in_line
from sketchd.ink.streams import as_name
from sketchd.ink.table.cells import dates_to_ms, is_date, to_column, to_decimal, to_state
from sketchd.ink.table.header import Header

Row = tuple[int, list[str]]  # its line and its cells

MIN_STEP_MS = 0.2  # no pen reports more often, so smaller steps are in seconds

_KEY_ROLES = ("drawing", "label", "writer")
_LIFT_ROLES = ("stroke", "down", "up", "pressure")

log = logging.getLogger(__name__)


def read_points(rows: Iterable[Row], header: Header, path: Path, labels: bool) -> Iterator[Drawing]:
    gatherer = _Gatherer(header, path, labels)
    for row in rows:
        try:
            if finished := gatherer.add(row):
                yield finished
        except InkError:
            with in_line(row[0]):
                raise
    if finished := gatherer.end_drawing():
        yield finished


class _Gatherer:
    """A blank id or name means the one above, as merged cells leave it."""

    def __init__(self, header: Header, path: Path, labels: bool) -> None:
        self._header = header
        self._columns = columns = header.columns
        self._path = path
        self._labels = labels
        self._key_columns = [(role, columns[role]) for role in _KEY_ROLES if role in columns]
        self._shows_lifts = not columns.keys().isdisjoint(_LIFT_ROLES)
        self._ms_per_unit = header.ms_per_unit() if "t" in columns else None
        self._key = dict.fromkeys(_KEY_ROLES, "")
        self._stroke_id = ""
        self._is_down = False
        self._rows: list[Row] = []
        self._strokes: list[Stroke] = []
        self._points = self._first_line = 0

    def add(self, row: Row) -> Drawing | None:
        """Returns the drawing that this row shows to have ended."""
        line, cells = row
        columns, finished = self._columns, None
        changes = {
            role: cell
            for role, at in self._key_columns
            if (cell := cells[at].strip()) and cell != self._key[role]
        }
        if changes:
            finished = self.end_drawing()
            if "drawing" in changes and "label" in columns:
                changes["label"] = cells[columns["label"]].strip()
            self._key |= changes
        if "stroke" in columns and (stroke_id := cells[columns["stroke"]].strip()) not in (
            "",
            self._stroke_id,
        ):
            self._end_stroke()
            if "drawing" not in columns and _counts_again(self._stroke_id, stroke_id):
                finished = finished or self.end_drawing()
            self._stroke_id = stroke_id

        if (cells[columns["x"]].strip() or cells[columns["y"]].strip()) and self._touches(cells):
            self._check_room(line)
            self._rows.append(row)
        else:
            self._end_stroke()
        return finished

    def end_drawing(self) -> Drawing | None:
        self._end_stroke()
        strokes, self._strokes, self._points = self._strokes, [], 0
        if not strokes:
            return None
        with in_line(self._first_line):
            word, writer = (
                as_name(self._key[role]) if self._labels else None for role in ("label", "writer")
            )
        return Drawing(strokes, word, writer, origin=f"{self._path}:{self._first_line}")

    def _touches(self, cells: list[str]) -> bool:
        columns = self._columns
        for role, means_down in ("down", True), ("up", False):
            if role in columns:
                if (state := to_state(cells[columns[role]], self._header.name(role))) is not None:
                    self._is_down = state == means_down
                return self._is_down
        if "pressure" in columns and "stroke" not in columns:
            return to_decimal(cells[columns["pressure"]], self._header.name("pressure")) > 0
        return True

    def _check_room(self, line: int) -> None:
        rows = self._rows
        if len(rows) >= MAX_STROKE_POINTS:
            raise InkError(f"a stroke has at most {MAX_STROKE_POINTS:,} points; is a stroke column missing?")
        if not self._shows_lifts and len(rows) > 1 and line - rows[-1][0] > rows[-1][0] - rows[-2][0]:
            raise InkError(
                "the blank row above may or may not end a stroke; add a stroke column, or remove the row"
            )

    def _end_stroke(self) -> None:
        if not self._rows:
            return
        lines = [line for line, _ in self._rows]
        channels = [self._channel(role, lines) for role in "xy"]
        if "t" in self._columns and any(cells[self._columns["t"]].strip() for _, cells in self._rows):
            channels.append(self._times_ms(lines))
        if not self._strokes:
            self._first_line = lines[0]
        with in_line(lines[0]):
            self._strokes.append(Stroke.from_channels(channels))
            self._points += len(lines)
            if self._points > MAX_DRAWING_POINTS or len(self._strokes) > MAX_DRAWING_STROKES:
                raise InkError(
                    f"a drawing has at most {MAX_DRAWING_STROKES:,} strokes "
                    f"and {MAX_DRAWING_POINTS:,} points; is a drawing column missing?"
                )
        self._rows = []

    def _cells(self, role: str) -> list[str]:
        column = self._columns[role]
        return [cells[column] for _, cells in self._rows]

    def _channel(self, role: str, lines: list[int]) -> NDArray[np.float64]:
        return to_column(self._cells(role), lines, self._header.name(role), self._header.delimiter)

    @np.errstate(all="ignore")  # what overflows is refused as out of range
    def _times_ms(self, lines: list[int]) -> NDArray[np.float64]:
        name = self._header.name("t")
        if is_date(self._rows[0][1][self._columns["t"]]):
            return dates_to_ms(self._cells("t"), lines, name)
        times = self._channel("t", lines)
        if self._ms_per_unit is None and np.ptp(times) > 0:
            is_in_seconds = np.ptp(times) / (len(times) - 1) < MIN_STEP_MS and (times % 1).any()
            self._ms_per_unit = 1000 if is_in_seconds else 1
            if is_in_seconds:
                log.warning(
                    "%s: %r is taken to be in seconds; name it t_s or t_ms to be sure", self._path, name
                )
                self._strokes = [
                    Stroke(dot.xy, None if dot.t_ms is None else dot.t_ms * 1000) for dot in self._strokes
                ]
        return times * (self._ms_per_unit or 1)


def _counts_again(last_id: str, stroke_id: str) -> bool:
    return last_id.isdecimal() and stroke_id.isdecimal() and float(stroke_id) < float(last_id)
