"""Direction maps (Ouyang and Davis 2009): where the ink runs which way, blurred onto a coarse grid."""

from functools import cache

import numpy as np

from sketchd.features.arrays import TINY, Floats
from sketchd.features.groups import Groups, Segments

_MIN_ASPECT = 0.35  # so that the wobble of a line is not stretched into a shape
_MIN_ALIGNED_ASPECT = 0.1  # low enough to show a small arrowhead, or the gap in a thin box
_MIN_SPREAD = 1e-3  # diagonals; only a dot has less
_REACH = 1.9  # standard deviations from the centre to the outer cells
_BLUR = 0.75  # cells
_END_WEIGHT = 0.05
_CHANNELS = 7


def direction_maps(groups: Groups, cells: int) -> tuple[Floats, Floats]:
    """Two views of each group, from one pass over its ink.

    The first has `cells` by `cells` maps of four orientations and of stroke ends, and is the same for a
    stroke and its reverse. The second has maps of the pen's travel in x and in y, at half the resolution.
    """
    return _maps(groups, groups.segments, cells, _MIN_ASPECT)


def aligned_maps(groups: Groups, cells: int) -> Floats:
    """The first of those views, with each group turned to lie square and lengthwise.

    So a rectangle or an arrow looks the same at any angle.
    """
    middle, step, weight = groups.segments
    # Four times the heading is the same along all sides of a rectangle.
    squareness = groups.total(np.vecdot(weight, np.square(np.square(step / (np.abs(step) + TINY)))))
    turn = np.exp(-0.25j * np.angle(squareness))
    is_tall = (groups.total(np.vecdot(weight, middle * middle)) * turn * turn).real < 0
    turn = np.where(is_tall, 1j * turn, turn)[groups.owner, None]
    return _maps(groups, Segments(middle * turn, step * turn, weight), cells, _MIN_ALIGNED_ASPECT)[0]


def _maps(groups: Groups, segments: Segments, cells: int, min_aspect: float) -> tuple[Floats, Floats]:
    middle, step, weight = segments
    place = np.array((middle.real, middle.imag), dtype=np.float32)  # (2, members, segments)
    spread = np.sqrt(groups.total(np.vecdot(place * place, weight).T).T)
    spread = np.maximum(spread, min_aspect * spread.max(axis=0) + _MIN_SPREAD)
    stretch = (1 / spread).astype(np.float32)[:, groups.owner, None]
    place *= stretch

    ink = np.zeros((_CHANNELS, *step.shape), dtype=np.float32)
    travel = ink[5:]
    travel[0], travel[1] = step.real, step.imag
    travel *= stretch
    squares = travel * travel
    length = np.sqrt(squares[0] + squares[1]) + 1e-6
    # The cosine and sine of twice the heading, split by sign, share a segment between two orientations.
    ink[0], ink[1] = squares[0] - squares[1], 2 * travel[0] * travel[1]
    ink[:2] /= length
    np.negative(ink[:2], out=ink[2:4])
    np.maximum(ink[:4], 0, out=ink[:4])
    ink *= (1 / (groups.total(length.sum(axis=1)) + 0.1))[groups.owner, None]
    ink[4, :, :: step.shape[1] - 1] = _END_WEIGHT

    centres, sharpness = _grid(cells)
    nearness = place[:, None] - centres  # (2, cells, members, segments)
    nearness *= nearness
    nearness *= sharpness
    np.exp(np.maximum(nearness, -25, out=nearness), out=nearness)  # subnormal floats are slow
    by_row = (ink[:, None] * nearness[1]).reshape(-1, *step.shape)
    by_cell = by_row.transpose(1, 0, 2) @ nearness[0].transpose(1, 2, 0)
    maps = groups.membership @ by_cell.reshape(len(step), -1)

    undirected, directed = maps[:, : 5 * cells**2], maps[:, 5 * cells**2 :]
    return np.sqrt(undirected), (directed.reshape(-1, cells**2) @ _pooling(cells)).reshape(len(groups), -1)


@cache
def _grid(cells: int) -> tuple[Floats, float]:
    centres = np.linspace(-_REACH, _REACH, cells, dtype=np.float32)
    return centres[:, None, None], -0.5 / (_BLUR * 2 * _REACH / (cells - 1)) ** 2


@cache
def _pooling(cells: int) -> Floats:
    """Sums each two by two block of a flattened map."""
    pairs = np.eye(cells // 2, dtype=np.float32).repeat(2, axis=0)
    return np.kron(pairs, pairs)
