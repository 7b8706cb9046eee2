"""The strokes of a page, and how many it has room for."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from sketchd.features.boxes import Box, boxes_of
from sketchd.ink.drawing import Stroke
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


class PageInk:
    """Iterates over the strokes' ids, oldest first."""

    def __init__(self) -> None:
        self._strokes: dict[int, Stroke] = {}
        self._refs: dict[int, Ref] = {}
        self._boxes: dict[int, Box] = {}  # of those that an eraser has been compared with
        self.points = 0
        self.next_id = 0

    def __iter__(self) -> Iterator[int]:
        return iter(self._strokes)

    def __len__(self) -> int:
        return len(self._strokes)

    def __contains__(self, stroke_id: int) -> bool:
        return stroke_id in self._strokes

    def newest(self) -> int | None:
        return next(reversed(self._strokes), None)

    def add(self, stroke: Stroke, ref: Ref | None) -> int:
        self._strokes[self.next_id] = stroke
        if ref is not None:
            self._refs[self.next_id] = ref
        self.points += len(stroke.xy)
        self.next_id += 1
        return self.next_id - 1

    def remove(self, stroke_id: int) -> None:
        self.points -= len(self._strokes.pop(stroke_id).xy)
        self._refs.pop(stroke_id, None)
        self._boxes.pop(stroke_id, None)

    def strokes(self, stroke_ids: Collection[int]) -> list[Stroke]:
        if unknown := [stroke_id for stroke_id in stroke_ids if stroke_id not in self._strokes]:
            raise RefusedError("unknown_stroke", f"the page has no stroke {unknown[0]}")
        return [self._strokes[stroke_id] for stroke_id in stroke_ids]

    def describe(self, stroke_id: int) -> PageStroke:
        return PageStroke(stroke_id, self._strokes[stroke_id].points(), self._refs.get(stroke_id))

    def under(self, eraser_path: Stroke) -> list[int]:
        if new := list(self._strokes.keys() - self._boxes.keys()):
            self._boxes.update(zip(new, boxes_of([[self._strokes[each]] for each in new]), strict=True))
        boxed = ((stroke_id, stroke, self._boxes[stroke_id]) for stroke_id, stroke in self._strokes.items())
        return touched_strokes(eraser_path, boxed)
