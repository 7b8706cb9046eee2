"""The strokes of a page, and how many it has room for."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from sketchd.ink.drawing import Stroke
from sketchd.page.boxes import Box, box_of
from sketchd.page.eraser import touched_strokes
from sketchd.protocol import PageStroke, Ref, RefusedError


class Room(NamedTuple):
    strokes: int
    points: int

    def holds(self, used: "Room", more: Sequence[Stroke]) -> bool:
        return (
            used.strokes + len(more) <= self.strokes
            and used.points + sum(len(stroke.xy) for stroke in more) <= self.points
        )


class _Kept(NamedTuple):
    stroke: Stroke
    ref: Ref | None
    box: Box


class PageInk:
    """Iterates over the strokes' ids, oldest first."""

    def __init__(self) -> None:
        self._kept: dict[int, _Kept] = {}
        self.points = 0
        self.next_id = 0

    def __iter__(self) -> Iterator[int]:
        return iter(self._kept)

    def __len__(self) -> int:
        return len(self._kept)

    def __contains__(self, stroke_id: int) -> bool:
        return stroke_id in self._kept

    def newest(self) -> int | None:
        return next(reversed(self._kept), None)

    def add(self, stroke: Stroke, ref: Ref | None) -> int:
        self._kept[self.next_id] = _Kept(stroke, ref, box_of(stroke))
        self.points += len(stroke.xy)
        self.next_id += 1
        return self.next_id - 1

    def remove(self, stroke_id: int) -> None:
        self.points -= len(self._kept.pop(stroke_id).stroke.xy)

    def strokes(self, stroke_ids: Collection[int]) -> list[Stroke]:
        if unknown := [stroke_id for stroke_id in stroke_ids if stroke_id not in self._kept]:
            raise RefusedError("unknown_stroke", f"the page has no stroke {unknown[0]}")
        return [self._kept[stroke_id].stroke for stroke_id in stroke_ids]

    def box(self, stroke_id: int) -> Box:
        return self._kept[stroke_id].box

    def describe(self, stroke_id: int) -> PageStroke:
        stroke, ref, _ = self._kept[stroke_id]
        return PageStroke(stroke_id, stroke.points(), ref)

    def under(self, eraser_path: Stroke) -> list[int]:
        kept = ((stroke_id, stroke, box) for stroke_id, (stroke, _, box) in self._kept.items())
        return touched_strokes(eraser_path, kept)
