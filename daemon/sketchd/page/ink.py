"""The strokes of a page, and how many it has room for."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import islice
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


class PageInk(Mapping[int, Stroke]):
    """By id, oldest first."""

    def __init__(self) -> None:
        self._strokes: dict[int, Stroke] = {}
        self._refs: dict[int, Ref] = {}
        self._by_pen: set[int] = set()
        self._boxes: dict[int, Box] = {}  # measured only once an eraser needs them
        self.points = 0
        self.next_id = 0

    def __iter__(self) -> Iterator[int]:
        return iter(self._strokes)

    def __len__(self) -> int:
        return len(self._strokes)

    def __getitem__(self, stroke_id: int) -> Stroke:
        return self._strokes[stroke_id]

    def newest(self) -> list[int]:
        """The id of the newest stroke, if there is one."""
        return list(islice(reversed(self._strokes), 1))

    def since(self, first_id: int) -> dict[int, Stroke]:
        return {stroke_id: stroke for stroke_id, stroke in self._strokes.items() if stroke_id >= first_id}

    def is_by_pen(self, stroke_ids: Collection[int]) -> bool:
        return self._by_pen.issuperset(stroke_ids)

    def add(self, stroke: Stroke, ref: Ref | None, *, by_pen: bool) -> int:
        self._strokes[self.next_id] = stroke
        if by_pen:
            self._by_pen.add(self.next_id)
        if ref is not None:
            self._refs[self.next_id] = ref
        self.points += len(stroke.xy)
        self.next_id += 1
        return self.next_id - 1

    def remove(self, stroke_id: int) -> None:
        self.points -= len(self._strokes.pop(stroke_id).xy)
        self._refs.pop(stroke_id, None)
        self._by_pen.discard(stroke_id)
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
