"""The strokes of a page, and how many it has room for."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from sketchd.features.arrays import slices
from sketchd.features.boxes import Box, boxes_of
from sketchd.ink.drawing import Stroke
from sketchd.page.slicing import BetweenSlices, in_slices
from sketchd.page.table import Table
from sketchd.protocol import PageStroke, Ref, RefusedError

_BYTES_BESIDE_POINTS = 600  # Python's objects for one stroke
_BOXED_AT_ONCE = 256  # strokes, whose points are copied for it


class Room(NamedTuple):
    strokes: int
    points: int

    def holds(self, used: "Room", more: Sequence[Stroke]) -> bool:
        return (
            used.strokes + len(more) <= self.strokes
            and used.points + sum(len(stroke.xy) for stroke in more) <= self.points
        )


class Entry(NamedTuple):
    """A stroke with all that the page knows of it."""

    stroke: Stroke
    ref: Ref | None = None
    is_by_pen: bool = False
    is_no_symbol: bool = False  # it was corrected to `none`
    is_final: bool = False  # it was on the page at a commit

    def bytes(self) -> int:
        xy, t_ms = self.stroke.xy, self.stroke.t_ms
        ref_bytes = 4 * len(self.ref) if isinstance(self.ref, str) else 0
        return _BYTES_BESIDE_POINTS + xy.nbytes + (0 if t_ms is None else t_ms.nbytes) + ref_bytes


class PageInk(Mapping[int, Stroke]):
    """By id, which is the order of drawing. Change `entries` only through `put`."""

    def __init__(self, between_slices: BetweenSlices) -> None:
        self.entries = Table(Entry.bytes, between_slices)
        self._between_slices = between_slices
        self.revisable: set[int] = set()  # the ids of the strokes that are not final
        self.points = 0
        self._boxes: dict[int, Box] = {}  # measured only once they are needed

    def __iter__(self) -> Iterator[int]:
        return iter(self.entries)

    def __len__(self) -> int:
        return len(self.entries)

    def __contains__(self, stroke_id: object) -> bool:
        return stroke_id in self.entries

    def __getitem__(self, stroke_id: int) -> Stroke:
        return self.entries[stroke_id].stroke

    @property
    def next_id(self) -> int:
        return self.entries.next_id

    def since(self, first_id: int) -> dict[int, Stroke]:
        return {stroke_id: self[stroke_id] for stroke_id in self if stroke_id >= first_id}

    def is_by_pen(self, stroke_ids: Iterable[int]) -> bool:
        return all(self.entries[stroke_id].is_by_pen for stroke_id in stroke_ids)

    def put(self, stroke_id: int, entry: Entry | None) -> None:
        """Add or replace a stroke, or with None remove it."""
        if old := self.entries.put(stroke_id, entry):
            self.points -= len(old.stroke.xy)
            self.revisable.discard(stroke_id)
            self._boxes.pop(stroke_id, None)
        if entry:
            self.points += len(entry.stroke.xy)
            if not entry.is_final:
                self.revisable.add(stroke_id)

    def mark(self, stroke_ids: Iterable[int], **marks: bool) -> list[int]:
        """Set these fields of the strokes' entries. Returns the ids of those that had them otherwise."""
        changed = []
        for stroke_id in stroke_ids:
            entry = self.entries[stroke_id]
            if any(getattr(entry, name) != value for name, value in marks.items()):
                self.put(stroke_id, entry._replace(**marks))  # type: ignore[arg-type]
                changed.append(stroke_id)
        return changed

    def require(self, stroke_ids: Iterable[int]) -> None:
        if unknown := [stroke_id for stroke_id in stroke_ids if stroke_id not in self.entries]:
            raise RefusedError("unknown_stroke", f"the page has no stroke {unknown[0]}")

    def strokes(self, stroke_ids: Collection[int]) -> list[Stroke]:
        self.require(stroke_ids)
        return [self[stroke_id] for stroke_id in stroke_ids]

    def describe(self, stroke_id: int) -> PageStroke:
        entry = self.entries[stroke_id]
        return PageStroke(stroke_id, entry.stroke.points(), entry.ref, entry.is_no_symbol or None)

    def boxes(self, stroke_ids: Collection[int]) -> list[Box]:
        new = [stroke_id for stroke_id in stroke_ids if stroke_id not in self._boxes]
        for batch in in_slices(slices(len(new), _BOXED_AT_ONCE), self._between_slices):
            self._boxes.update(zip(new[batch], boxes_of([[self[each]] for each in new[batch]]), strict=True))
        return [self._boxes[stroke_id] for stroke_id in stroke_ids]

    def boxed(self) -> Iterator[tuple[int, Stroke, Box]]:
        return zip(self, self.values(), self.boxes(self), strict=True)
