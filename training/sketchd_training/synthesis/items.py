"""The things on a synthetic page: how they are placed, and the order of their strokes."""

from collections.abc import Sequence
from typing import NamedTuple

from numpy.random import Generator

from sketchd.ink.drawing import Drawing, TrueSymbol
from sketchd_training.synthesis.curves import Outline, any_heading, bounds, moved, stroke_of


class Item(NamedTuple):
    label: str
    curves: Outline
    when: float = 0.0  # items are drawn in this order
    late: int = 0  # this many of its last strokes are drawn `delay` later, perhaps after other items
    delay: float = 0.0


def bounds_of(items: Sequence[Item]) -> tuple[complex, complex]:
    return bounds([curve for item in items for curve in item.curves])


def shifted(items: Sequence[Item], by: complex = 0, later: float = 0) -> list[Item]:
    return [item._replace(curves=moved(item.curves, by), when=item.when + later) for item in items]


def beside(items: Sequence[Item], others: Sequence[Item], side: complex, gap: float) -> list[Item]:
    """The items, moved to one side of the others with their boxes `gap` apart. `side` is 1, -1, 1j or -1j."""
    (centre, extent), (other_centre, other_extent) = bounds_of(items), bounds_of(others)
    reach = (extent + other_extent) / 2
    return shifted(items, other_centre - centre + side * ((reach.real if side.real else reach.imag) + gap))


def clear_of(items: Sequence[Item], others: Sequence[Item], gap: float, rng: Generator) -> list[Item]:
    """The items, moved away from one of the others until their box is `gap` from each of those."""
    if not others:
        return list(items)
    boxes = [bounds(other.curves) for other in others]
    centre, extent = bounds_of(items)
    place = boxes[-1 if rng.random() < 0.6 else rng.integers(len(boxes))][0]
    step = any_heading(rng, 0.6) / 2
    while any(
        abs((place - other).real) < (extent + size).real / 2 + gap
        and abs((place - other).imag) < (extent + size).imag / 2 + gap
        for other, size in boxes
    ):
        place += step
    return shifted(items, place - centre)


def then(first: Sequence[Item], second: Sequence[Item]) -> list[Item]:
    """Both, with the second drawn when the first is done."""
    end = max((item.when + item.delay for item in first), default=0)
    start = min((item.when for item in second), default=0)
    return [*first, *shifted(second, later=end - start + 1)]


def page_of(items: Sequence[Item]) -> Drawing:
    timed = [
        (item.when + item.delay * (place >= len(item.curves) - item.late), number, curve)
        for number, item in enumerate(items)
        for place, curve in enumerate(item.curves)
    ]
    timed.sort(key=lambda each: each[0])
    members: dict[int, list[int]] = {}
    for index, (_, number, _) in enumerate(timed):
        members.setdefault(number, []).append(index)
    symbols = [TrueSymbol(items[number].label, tuple(strokes)) for number, strokes in members.items()]
    return Drawing([stroke_of(curve) for _, _, curve in timed], symbols=symbols)
