"""Label the ink that is in no symbol: handwriting in blocks, and the likes of wires stroke by stroke."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from sketchd.features.boxes import diagonals
from sketchd.features.context import SAME_TEXT, Context
from sketchd.features.sheet import NO_UNIT
from sketchd.ink.drawing import TEXT
from sketchd.page.reading.acceptance import Filter
from sketchd.page.reading.candidate import Candidate

MAX_BLOCK_STROKES = 100  # a block is announced again for each stroke, so longer writing is divided

_LEAST_ROLE = 0.1  # less than half, since it is known by now that the unit is in no symbol
_LEAST_AFFINITY = 0.5


def shapeless_items(
    context: Context,
    free: Sequence[int],
    begun: Iterable[Sequence[int]],
    labels: tuple[str, ...],
    others: Mapping[int, Candidate],
    wanted: Filter,
) -> Iterator[Candidate]:
    """The items that the `free` units make, in order. A block may take in one of the `others`.

    `begun` has the first parts of blocks, which were drawn before all the free units and may go on.
    """
    sheet, rows = context.sheet, np.array(free, np.intp)
    chances = context.in_each_shapeless(rows)
    highest = chances.max(axis=1)
    is_labelled = (highest > context.in_nothing(rows)) & (highest > _LEAST_ROLE)
    items: list[tuple[int, list[int]]] = []
    block_of: dict[int, list[int]] = {}

    def continue_block(units: Sequence[int]) -> None:
        items.append((labels.index(TEXT), block := list(units)))
        block_of.update(dict.fromkeys(block, block))

    for start in begun:
        continue_block(start)
    for unit, best, labelled in zip(free, chances.argmax(axis=1).tolist(), is_labelled.tolist(), strict=True):
        if not labelled:
            continue
        block = None
        if labels[best] == TEXT:
            partner = _written_with(context, unit, block_of, others)
            if partner and partner not in block_of:
                continue_block(others[partner].units)
            block = block_of.get(partner)
        if block is None or len(block) >= MAX_BLOCK_STROKES:
            items.append((best, block := []))
        block.append(unit)
        if labels[best] == TEXT:
            block_of[unit] = block

    for best, units in items:
        confidence = context.in_each_shapeless(np.array(units))[:, best].sum(keepdims=True) / len(units)
        is_large_enough = not wanted.min_size or diagonals(sheet.boxes[units].max(axis=0)) >= wanted.min_size
        if wanted.allows(labels[best]) and confidence[0] >= wanted.min_confidence and is_large_enough:
            yield Candidate(
                tuple(sheet.in_order(units)), 0.0, labels[best], labels[best : best + 1], confidence
            )


def _written_with(
    context: Context, unit: int, block_of: Mapping[int, list[int]], others: Mapping[int, Candidate]
) -> int:
    """The partner in whose block it most likely belongs, or NO_UNIT."""
    affinities = context.affinities[unit, :, SAME_TEXT].tolist()
    written = [
        (affinity, partner)
        for affinity, partner in zip(affinities, context.sheet.partners[unit].tolist(), strict=True)
        if affinity > _LEAST_AFFINITY
        and (partner in block_of or (partner in others and others[partner].label == TEXT))
    ]
    return max(written, default=(0.0, NO_UNIT))[1]
