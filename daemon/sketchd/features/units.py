"""Units: the pieces of ink that symbols are made of, each measured once, when it arrives."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from sketchd.features.arrays import Floats, Points, slices
from sketchd.features.fragmentation import MAX_PRIMITIVES, fragment
from sketchd.features.resampling import SEGMENTS, resample
from sketchd.ink.drawing import Stroke

PRIMITIVE_FIELDS = 6
BATCH_STROKES = 128  # measured at once, so that their tables fit in the processor's cache

_PATH = slice(0, 2 * (SEGMENTS + 1))
_BOX = slice(_PATH.stop, _PATH.stop + 4)
_PRIMITIVES = slice(_BOX.stop, _BOX.stop + MAX_PRIMITIVES * PRIMITIVE_FIELDS)
_DURATIONS = slice(_PRIMITIVES.stop, _PRIMITIVES.stop + SEGMENTS)
_UNTIMED_MS_PER_POINT = 10


@dataclass(frozen=True, slots=True, eq=False)
class Units:
    """One row a unit, so that a page can keep rows apart and stack the few it needs in one call."""

    rows: Floats

    @classmethod
    def measure(cls, strokes: Sequence[Stroke], most_primitives: int = MAX_PRIMITIVES) -> Self:
        rows = np.zeros((len(strokes), _DURATIONS.stop))
        for batch in slices(len(strokes), BATCH_STROKES):
            cls(rows[batch])._resample(strokes[batch])
            cls(rows[batch])._fragment(most_primitives)
        return cls(rows)

    @property
    def paths(self) -> Points:
        """(units, SEGMENTS + 1)"""
        return self.rows[:, _PATH].view(np.complex128)

    @property
    def boxes(self) -> Floats:
        """(units, 4): -xmin, -ymin, xmax, ymax."""
        return self.rows[:, _BOX]

    @property
    def primitives(self) -> Floats:
        """(units, MAX_PRIMITIVES, 6): centre x and y, length, axis ratio, turns, kind + 1 (0 for none)."""
        return self.rows[:, _PRIMITIVES].reshape(-1, MAX_PRIMITIVES, PRIMITIVE_FIELDS)

    @property
    def durations_ms(self) -> Floats:
        """(units, SEGMENTS). Ink with no times, or only one, is taken to be sampled at a steady rate."""
        return self.rows[:, _DURATIONS]

    def _resample(self, strokes: Sequence[Stroke]) -> None:
        paths, places = resample(strokes)
        times = _times_at(places, strokes)
        np.abs(times[:, 1:] - times[:, :-1], out=self.durations_ms)
        self.paths[:] = paths
        np.array((-paths.real, -paths.imag, paths.real, paths.imag)).max(axis=2, out=self.boxes.T)

    def _fragment(self, most_primitives: int) -> None:
        found = fragment(self.paths, most_primitives)
        place = np.arange(len(found.stroke)) - found.stroke.searchsorted(found.stroke)
        fields = (found.centre.real, found.centre.imag, found.length, found.axis_ratio, found.turns)
        self.primitives[found.stroke, place] = np.array((*fields, found.kind + 1)).T


def _times_at(places: Floats, strokes: Sequence[Stroke]) -> Floats:
    clocks = [
        np.arange(len(stroke.xy)) * _UNTIMED_MS_PER_POINT
        if (t := stroke.t_ms) is None or t[0] == t[-1]
        else t
        for stroke in strokes
    ]
    counts = np.array([len(clock) for clock in clocks])[:, None]
    among_all = np.minimum(places, counts - 1) + (counts.cumsum(axis=0) - counts)
    ticks = np.concatenate(clocks)
    return np.asarray(np.interp(among_all, np.arange(len(ticks)), ticks), np.float64)
