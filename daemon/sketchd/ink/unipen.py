"""UNIPEN 1.0. Its y points up, and is turned over.

A segment may name any component of its set, before or after it, so one set is held at a time.
"""

import logging
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from io import BufferedReader
from pathlib import Path

import numpy as np

from sketchd.errors import InkError
from sketchd.ink.drawing import MAX_STROKE_POINTS, Drawing, Stroke, TrueSymbol, check_stroke_count
from sketchd.ink.faults import BadLineError, NotInkError, in_line, quoted
from sketchd.ink.numbers import to_number, to_numbers
from sketchd.ink.streams import as_name, numbered_lines, open_ink

MAX_SET_ITEMS = 1_000_000  # components and segments
MAX_COMPONENT_USES = 20  # on average, by the segments of a set

_KEYWORD = re.compile(r"\s*\.([A-Za-z_]+)(.*)", re.DOTALL)
_SEGMENT = re.compile(r'([^\s"]+)(?:\s+([^\s"]+))?(?:\s+[^\s"]+)?(?:\s*"(.*)"|\s+(\S+))?', re.DOTALL)
_RANGE = re.compile(r"(\d{1,9})(?::(\d{1,9}))?(?:-(\d{1,9})(?::(\d{1,9}))?)?")
_RESOLUTION = re.compile(r"([XY])_POINTS_PER_(MM|INCH)")
_ESCAPES = {"t": "\t", "n": "\n"}

log = logging.getLogger(__name__)

_Piece = tuple[int, int, int]  # a component, its first point, and one past its last


@dataclass(slots=True)
class _Statement:
    keyword: str
    line: int
    rows: list[str]

    @property
    def text(self) -> str:
        return " ".join(row.strip() for row in self.rows).strip()


@dataclass(slots=True)
class _Segment:
    level: str
    delineation: str  # empty for all ink up to the next segment of its level
    label: str | None
    writer: str | None
    line: int
    start: int  # how many components came before it
    stop: int | None = None  # and before the next of its level


@dataclass
class _Set:
    components: list[Stroke | None] = field(default_factory=list)  # None is the pen in the air
    segments: list[_Segment] = field(default_factory=list)
    latest: dict[str, _Segment] = field(default_factory=dict)  # by level
    uses: int = 0
    stroke_count: int = 0

    def add_component(self, stroke: Stroke | None) -> None:
        self.components.append(stroke)
        self.stroke_count += stroke is not None
        # Counted as they come, so that a set too large for its segments is refused before it is all held.
        check_stroke_count(math.ceil(self.stroke_count / max(len(self.segments), 1)))

    def add_segment(self, segment: _Segment) -> None:
        if segment.level in self.latest:
            self.latest[segment.level].stop = segment.start
        self.latest[segment.level] = segment
        self.segments.append(segment)

    def pieces(self, segment: _Segment) -> list[_Piece]:
        """The segment's ink, without the pen's travel in the air."""
        stop = len(self.components) if segment.stop is None else segment.stop
        if not segment.delineation and stop == segment.start:
            raise BadLineError(segment.line, "the segment names no components, and none follows it")
        pieces: list[_Piece] = []
        for part in (segment.delineation or f"{segment.start}-{stop - 1}").split(","):
            with in_line(segment.line):
                pieces += self._pieces_in(part)
                check_stroke_count(len(pieces))
        return pieces

    def strokes(self, pieces: Sequence[_Piece]) -> list[Stroke]:
        return [
            Stroke(whole.xy[start:stop], None if whole.t_ms is None else whole.t_ms[start:stop])
            for index, start, stop in pieces
            if (whole := self.components[index])
        ]

    def _pieces_in(self, part: str) -> Iterator[_Piece]:
        if not (match := _RANGE.fullmatch(part)):
            raise InkError(f"{quoted(part)} is not a range of components, such as 3, 3-5 or 3:10-5:20")
        first, last, last_point = int(match[1]), int(match[3] or match[1]), match[4]
        if not first <= last < len(self.components):
            raise InkError(
                f"the segment names components {part}, but its set has {len(self.components)}, from 0"
            )
        self.uses += last - first + 1
        if self.uses > MAX_SET_ITEMS + MAX_COMPONENT_USES * len(self.components):
            raise InkError(f"the segments name each component more than {MAX_COMPONENT_USES} times")
        for index in range(first, last + 1):
            if whole := self.components[index]:
                start = int(match[2] or 0) if index == first else 0
                stop = (
                    min(int(last_point) + 1, len(whole.xy)) if index == last and last_point else len(whole.xy)
                )
                if start < stop:
                    yield index, start, stop


class _Reader:
    def __init__(self, path: Path, labels: bool) -> None:
        self._path = path
        self._labels = labels
        self._coordinates = ["X", "Y"]
        self._levels: list[str] = []
        self._points_per_mm: dict[str, float] = {}
        self._writer: str | None = None
        self._set = _Set()
        self.has_ink = False

    def read(self, file: BufferedReader, *, may_include: bool) -> Iterator[Drawing]:
        for statement in _statements(file):
            if statement.keyword == "START_SET":
                if self._set.components:  # segments may come before the start of their set
                    yield from self.end_set()
            elif statement.keyword == "INCLUDE" and may_include:
                yield from self._include(statement)
            else:
                with in_line(statement.line):
                    self._take(statement)

    def end_set(self) -> Iterator[Drawing]:
        finished, self._set = self._set, _Set()
        if finished.segments:
            yield from self._segmented(finished)
        elif strokes := [stroke for stroke in finished.components if stroke]:
            yield Drawing(strokes, writer=self._writer, origin=str(self._path))

    def _include(self, statement: _Statement) -> Iterator[Drawing]:
        """From beside the file, or from an `include` folder above it, as the UNIPEN collection has."""
        name = Path(statement.text)
        if name.is_absolute() or ".." in name.parts:
            raise BadLineError(statement.line, ".INCLUDE may name only a file in or below this file's folder")
        folders = [self._path.parent, *(above / "include" for above in self._path.resolve().parents)]
        if found := next((folder / name for folder in folders if (folder / name).is_file()), None):
            with open_ink(found) as file:
                yield from self.read(file, may_include=False)
        else:
            log.warning(
                "%s:%d: read without %s, which is missing", self._path, statement.line, quoted(str(name))
            )

    def _take(self, statement: _Statement) -> None:
        match statement.keyword:
            case "PEN_DOWN" | "PEN_UP" if statement.text:  # empty components are not counted
                self._set.add_component(self._stroke(statement) if statement.keyword == "PEN_DOWN" else None)
                self.has_ink = True
            case "SEGMENT":
                self._set.add_segment(self._segment(statement))
            case "COORD":
                self._coordinates = statement.text.upper().split()
                if not {"X", "Y"} <= set(self._coordinates):
                    raise InkError(".COORD must name X and Y")
            case "HIERARCHY":
                self._levels = statement.text.upper().split()
            case "WRITER_ID" if self._labels:
                self._writer = as_name(statement.text.strip('"'))
            case keyword if (match := _RESOLUTION.fullmatch(keyword)) and statement.text.strip("?"):
                count = to_number(statement.text.split()[0], f".{keyword}")
                if 1e-12 < count < 1e12:
                    self._points_per_mm[match[1]] = count if match[2] == "MM" else count / 25.4
        if len(self._set.components) + len(self._set.segments) > MAX_SET_ITEMS:
            raise InkError(f"a set has more than {MAX_SET_ITEMS:,} components and segments; use .START_SET")

    def _stroke(self, statement: _Statement) -> Stroke:
        names = self._coordinates
        rows = [row.split() for row in statement.rows]
        for offset, row in enumerate(rows):
            if len(row) % len(names):
                cause = (
                    f"a point is {' '.join(names)} (set by .COORD), but this line is {quoted(' '.join(row))}"
                )
                raise BadLineError(statement.line + offset, cause)
        table = to_numbers([value for row in rows for value in row], "a coordinate of this component")
        x, y, *t = (table[names.index(name) :: len(names)] for name in "XYT" if name in names)
        per_mm = self._points_per_mm
        with np.errstate(all="ignore"):  # what overflows is refused as out of range
            return Stroke.from_channels(
                [x, 0 - y * (per_mm["X"] / per_mm["Y"] if len(per_mm) == 2 else 1), *t]
            )

    def _segment(self, statement: _Statement) -> _Segment:
        if not (match := _SEGMENT.fullmatch(statement.text)):
            raise InkError('a segment is written like .SEGMENT CHARACTER 0-2 OK "a"')
        label = re.sub(r"\\(.)", lambda pair: _ESCAPES.get(pair[1], pair[1]), match[3] or match[4] or "")
        delineation, start = (match[2] or "").strip("?"), len(self._set.components)
        kept = as_name(label) if self._labels else label or None  # it still shows which level has symbols
        return _Segment(match[1].upper(), delineation, kept, self._writer, statement.line, start)

    def _segmented(self, ink: _Set) -> Iterator[Drawing]:
        """Segments of the highest level are drawings, and those of the lowest labelled one their symbols."""
        used = [level for level in self._levels if level in ink.latest]
        labelled = {segment.level for segment in ink.segments if segment.label}
        lowest = next((level for level in reversed(used[1:]) if level in labelled), None)
        outer = {
            index: ink.pieces(segment)
            for index, segment in enumerate(ink.segments)
            if segment.level not in used[1:]
        }
        owners = {piece[0]: index for index, pieces in outer.items() for piece in pieces}
        inner: dict[int, list[tuple[_Segment, list[_Piece]]]] = {}
        for index, segment in enumerate(ink.segments):
            if segment.level == lowest and segment.label and (pieces := ink.pieces(segment)):
                if pieces[0][0] in owners:
                    inner.setdefault(owners[pieces[0][0]], []).append((segment, pieces))
                else:
                    outer[index] = pieces

        for index, pieces in sorted(outer.items()):
            places = {piece: place for place, piece in enumerate(pieces)}
            members = inner.get(index, [])
            if all(piece in places for _, own in members for piece in own):
                symbols = [
                    TrueSymbol(str(each.label), tuple(map(places.__getitem__, own))) for each, own in members
                ]
                yield self._drawing(ink.segments[index], ink.strokes(pieces), symbols)
            else:  # a page's symbols have whole strokes, so joined-up ones are cut out instead
                yield from (self._drawing(each, ink.strokes(own), []) for each, own in members)

    def _drawing(self, segment: _Segment, strokes: list[Stroke], symbols: list[TrueSymbol]) -> Drawing:
        origin = f"{self._path}:{segment.line}"
        if not self._labels:
            return Drawing(strokes, origin=origin)
        word = None if symbols else segment.label
        return Drawing(strokes, word, segment.writer or self._writer, symbols or None, origin)


def read(file: BufferedReader, path: Path, labels: bool) -> Iterator[Drawing]:
    reader = _Reader(path, labels)
    yield from reader.read(file, may_include=True)
    yield from reader.end_set()
    if not reader.has_ink:
        raise NotInkError("it has no UNIPEN .PEN_DOWN component")


def _statements(file: BufferedReader) -> Iterator[_Statement]:
    """A statement runs from its keyword to the next."""
    statement, characters = _Statement("COMMENT", 1, []), 0
    for number, line in numbered_lines(file, 100 * MAX_STROKE_POINTS):
        if "." in line and (match := _KEYWORD.match(line)):
            yield statement
            statement, characters = _Statement(match[1].upper(), number, [match[2]]), 0
        else:
            statement.rows.append(line)
            characters += len(line) + 10
            if characters > 100 * MAX_STROKE_POINTS:
                raise BadLineError(
                    statement.line, f"it is too long; a stroke has at most {MAX_STROKE_POINTS:,} points"
                )
    yield statement
