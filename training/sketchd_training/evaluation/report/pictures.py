"""Ink as SVG path data, in a frame that does not depend on its units or origin."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from sketchd.ink.drawing import Stroke
from sketchd_training.evaluation.comparison import Mark

SIDE = 1000  # of the frame's longer side; whole numbers are then finer than a pixel


class Picture:
    def __init__(self, strokes: Sequence[Stroke]) -> None:
        points = np.concatenate([stroke.xy for stroke in strokes]) if strokes else np.zeros((1, 2))
        corner, extent = points.min(axis=0), np.ptp(points, axis=0)
        longer = extent.max() or 1.0
        self.width, self.height = np.rint(extent / longer * SIDE).astype(int).tolist()
        self._lines = [np.rint((stroke.xy - corner) / longer * SIDE).astype(np.int64) for stroke in strokes]

    @property
    def all_ink(self) -> str:
        return _path(self._lines)

    def ink_of(self, mark: Mark) -> str:
        return _path(self._lines_of(mark))

    def top_of(self, mark: Mark) -> list[int]:
        """The mark's highest point, where a tag covers least of it."""
        points = np.concatenate(self._lines_of(mark))
        top: list[int] = points[points[:, 1].argmin()].tolist()
        return top

    def _lines_of(self, mark: Mark) -> list[NDArray[np.int64]]:
        spans = {stroke: slice(first, last + 1) for stroke, first, last in mark.parts or ()}
        return [self._lines[stroke][spans.get(stroke, slice(None))] for stroke in sorted(mark.strokes)]


def _path(lines: Iterable[NDArray[np.int64]]) -> str:
    """Each line starts with a step of no length, so that a single point shows as a dot."""
    commands = []
    for line in lines:
        steps = np.diff(line, axis=0)
        moves = "".join(f" {dx},{dy}" for dx, dy in steps[steps.any(axis=1)].tolist())
        commands.append(f"M{line[0, 0]},{line[0, 1]}l0,0{moves}")
    return "".join(commands)
