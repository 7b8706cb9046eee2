"""Practice pages as units, with the truth about each unit and each item."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sketchd.features.arrays import Floats, Indices
from sketchd.features.pieces import UnitKind, cut
from sketchd.features.units import Units
from sketchd.ink.drawing import Drawing
from sketchd_training.practice.measuring import measure_on_every_core
from sketchd_training.practice.pages import Page
from sketchd_training.synthesis.habits import NO_ITEM


@dataclass(frozen=True, slots=True, eq=False)
class Item:
    """A symbol, a block of handwriting, a wire or a doodle."""

    label: str
    units: list[int]
    is_original: bool  # just as the user gave it
    is_on_own_page: bool  # and where they drew it
    writer: str | None


@dataclass(frozen=True, eq=False)
class Truth:
    units: Units
    times_ms: Floats
    page_starts: Indices  # and the end of the last page
    folds: Indices  # of each unit
    item_of: Indices  # each unit's, or NO_ITEM
    items: list[Item]
    units_on: Counter[str]  # each kind of page

    def of_units(self, per_item: Sequence[int], otherwise: int) -> Indices:
        """Give each unit its item's value."""
        values: Indices = np.array([*per_item, otherwise])[self.item_of]
        return values


def gather_truth(pages: Sequence[Page], kind: UnitKind) -> Truth:
    strokes = [mark.stroke for page in pages for mark in page.marks]
    pieces = cut(strokes, range(len(strokes)), kind)
    stroke_of = np.array([piece.stroke_id for piece in pieces])
    counts = [len(page.marks) for page in pages]
    first_unit = stroke_of.searchsorted(np.arange(len(strokes) + 1)).tolist()

    items: dict[tuple[int, int], Item] = {}
    marks = ((index, page, mark.item) for index, page in enumerate(pages) for mark in page.marks)
    for stroke, (index, page, item) in enumerate(marks):
        if item != NO_ITEM:
            if (index, item) not in items:
                items[index, item] = _new_item(page.labels[item], page.sources[item])
            items[index, item].units.extend(range(first_unit[stroke], first_unit[stroke + 1]))
    item_of = np.full(len(pieces), NO_ITEM)
    for index, held in enumerate(items.values()):
        item_of[held.units] = index
    return Truth(
        measure_on_every_core(pieces, kind),
        np.concatenate([page.times_ms for page in pages])[stroke_of],
        stroke_of.searchsorted(np.cumsum([0, *counts])),
        np.repeat([page.fold for page in pages], counts)[stroke_of],
        item_of,
        list(items.values()),
        Counter(np.repeat([page.kind for page in pages], counts)[stroke_of].tolist()),
    )


def _new_item(label: str, source: Drawing | None) -> Item:
    """It keeps no ink, so that the drawings can be freed."""
    if source is None:
        return Item(label, [], is_original=False, is_on_own_page=False, writer=None)
    return Item(label, [], is_original=True, is_on_own_page=bool(source.symbols), writer=source.writer)
