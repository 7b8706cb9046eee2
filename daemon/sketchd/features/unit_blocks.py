"""The named blocks of features for a unit with each of its partners, and for a unit among its neighbours.

A model lists the blocks that each of its networks reads. So a block may be added, but never changed.
"""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from sketchd.features.arrays import Floats, Indices
from sketchd.features.context import LOOKAHEAD, Context
from sketchd.features.sheet import PARTNERS, RECENT, Sheet
from sketchd.features.traits import BRIEF_TRAITS

# For each partner: whether it is the first, second or third unit before, or else a nearby one.
_PLACES = (np.minimum(np.arange(PARTNERS), RECENT)[:, None] == np.arange(RECENT + 1)).astype(np.float32)
_IS_NEARBY = _PLACES[:, -1]
# Where the pair with each partner is kept, and then the pairs with the next units, which keep their own.
_PAIR_PLACES = np.array((*range(PARTNERS), *range(LOOKAHEAD)))


def _described(sheet: Sheet, units: NDArray[np.integer]) -> Floats:
    """Each unit's traits, and how it lies to the unit before it."""
    return np.concatenate(
        (sheet.traits.take(units, axis=0), sheet.pairs.take(units, axis=0)[..., 0, :]), axis=-1
    )


def _units_between(sheet: Sheet, units: Indices) -> Floats:
    counts = sheet.positions[units][:, None] - sheet.positions.take(sheet.partners.take(units, axis=0))
    values: Floats = (np.log(counts) * _IS_NEARBY)[:, :, None]
    return values


def _neighbours(context: Context, units: Indices) -> Floats:
    """For each partner and each of the next units: how the two lie, the other's traits and their affinity."""
    sheet = context.sheet
    second = sheet.following.take(first := sheet.following.take(units))
    newer = np.array((*[units] * PARTNERS, first, second)).T
    others = np.concatenate((sheet.partners.take(units, axis=0), newer[:, PARTNERS:]), axis=1)
    pairs, affinities = sheet.pairs[newer, _PAIR_PLACES], context.affinities[newer, _PAIR_PLACES]
    values = np.concatenate(
        (pairs, sheet.traits.take(others, axis=0)[..., :BRIEF_TRAITS], affinities), axis=2
    )
    return values.reshape(len(units), -1)


# Each gives (units, PARTNERS, values).
PAIR_BLOCKS: dict[str, Callable[[Sheet, Indices], Floats]] = {
    "unit": lambda sheet, units: _described(sheet, units)[:, None].repeat(PARTNERS, axis=1),
    "place": lambda _, units: _PLACES[None].repeat(len(units), axis=0),
    "partner": lambda sheet, units: _described(sheet, sheet.partners.take(units, axis=0)),
    "pair": lambda sheet, units: sheet.pairs.take(units, axis=0),
    "units-between": _units_between,
}

# Each gives (units, values).
UNIT_BLOCKS: dict[str, Callable[[Context, Indices], Floats]] = {
    "traits": lambda context, units: context.sheet.traits.take(units, axis=0),
    "neighbours": _neighbours,
    "writing": lambda context, units: context.writing.take(units, axis=0),
}


def pair_rows(sheet: Sheet, units: Indices, blocks: Sequence[str]) -> Floats:
    return np.concatenate([PAIR_BLOCKS[name](sheet, units) for name in blocks], axis=2, dtype=np.float32)


def unit_rows(context: Context, units: Indices, blocks: Sequence[str]) -> Floats:
    return np.concatenate([UNIT_BLOCKS[name](context, units) for name in blocks], axis=1, dtype=np.float32)
