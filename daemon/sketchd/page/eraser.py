"""Which strokes an eraser touched.

Both paths are laid on a grid, so the cost is the sum of their lengths and not the product.
"""

from collections.abc import Iterable

import numpy as np

from sketchd.features.boxes import Box, box_of, gap_between
from sketchd.ink.drawing import Stroke

CELL_MM = 1.0  # the eraser takes its cell and those around: ink within 1 mm always, and beyond 3 mm never
_MAX_SAMPLES = 100_000  # 50 m of path; only nonsense coordinates get there
_NEIGHBOURHOOD = [complex(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)]


def touched_strokes(path: Stroke, strokes: Iterable[tuple[int, Stroke, Box]]) -> list[int]:
    path_box = box_of(path)
    rubbed = {cell + step for cell in _cells(path) for step in _NEIGHBOURHOOD}
    return [
        stroke_id
        for stroke_id, stroke, box in strokes
        if gap_between(path_box, box) <= 2 * CELL_MM and not rubbed.isdisjoint(_cells(stroke))
    ]


def _cells(stroke: Stroke) -> set[complex]:
    """The cells along the path, also between its points, which lie far apart when a hand moves fast."""
    points = (stroke.xy[:, 0] + 1j * stroke.xy[:, 1]) / CELL_MM
    along = np.concatenate(([0], np.abs(np.diff(points)).cumsum()))
    count = min(int(2 * along[-1]) + 2, _MAX_SAMPLES)
    return set(np.interp(np.linspace(0, along[-1], count), along, points).round().tolist())
