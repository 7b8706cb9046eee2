"""The pen's course through a group, from its first stroke to its last, and where it turns."""

import numpy as np

from sketchd.features.arrays import Floats
from sketchd.features.groups import Groups
from sketchd.features.resampling import SEGMENTS

_WAVES = (np.pi * np.arange(12)).astype(np.float32)
_ALONG = ((np.arange(SEGMENTS) + 0.5) / SEGMENTS).astype(np.float32)
_DOT_LENGTH = 0.02  # diagonals
_CELLS = np.linspace(-0.36, 0.36, 5, dtype=np.float32)  # their centres, in diagonals from the centre of mass
_BLUR = 0.13  # diagonals


def course(groups: Groups) -> Floats:
    """(groups, 72): the first cosine terms of its place, heading, turning and sharpness over time.

    Time goes by the square root of each stroke's length, so that small strokes count too.
    """
    middle, step, _ = groups.segments
    lengths = np.abs(step)
    share = np.sqrt(lengths.sum(axis=1) + _DOT_LENGTH)
    share /= groups.total(share)[groups.owner]
    begins = (share.cumsum() - share - groups.owner).astype(np.float32)
    shares = share.astype(np.float32)[:, None]
    waves = np.cos((begins[:, None] + shares * _ALONG)[:, :, None] * _WAVES)
    heading, turning = step / (lengths + 1e-4), 2 * np.sin(_turns(groups) / 2)
    signals = np.array(
        (4 * middle.real, 4 * middle.imag, heading.real, heading.imag, turning, np.abs(turning)), np.float32
    )
    terms = (signals.transpose(1, 0, 2) @ waves).reshape(len(step), -1)
    sums: Floats = groups.membership @ (terms * (shares / SEGMENTS))
    return sums


def turn_maps(groups: Groups) -> Floats:
    """(groups, 75): 5 by 5 maps of where the pen bends clockwise, bends anticlockwise, and makes corners.

    Direction maps blur a corner into a curve. These tell a V from a U, and a square from a circle.
    """
    middle, step, _ = groups.segments
    turns = _turns(groups)
    bends = np.tanh(2 * turns)  # levels off, so that a corner counts for little here
    ink = np.array((np.maximum(bends, 0), np.maximum(-bends, 0), 1 - np.cos(turns)))
    ink *= np.sqrt(np.minimum(np.abs(step).sum(axis=1, keepdims=True), 1))  # a dot's turns are only noise
    place = np.array((middle.real, middle.imag), np.float32)
    offsets = (place[..., None] - _CELLS) / _BLUR  # (2, members, segments, cells)
    across, down = np.exp(np.maximum(-0.5 * offsets**2, -25))  # subnormal floats are slow
    by_row = (ink.transpose(1, 2, 0)[..., None] * down[:, :, None]).reshape(*step.shape, -1)
    maps: Floats = np.sqrt(groups.membership @ (by_row.transpose(0, 2, 1) @ across).reshape(len(step), -1))
    return maps


def _turns(groups: Groups) -> Floats:
    """(members, SEGMENTS), in radians clockwise. Each is between two pairs of segments, to damp tremor."""
    step = groups.segments.step
    pairs = step[:, 1:] + step[:, :-1]
    turns = np.zeros(step.shape, np.float32)
    turns[:, 2:-1] = np.angle(pairs[:, 2:] * pairs[:, :-2].conj())
    return turns
