"""Other ways in which a straight stroke comes out.

It has no shape but its tremor, so the likeness network sets a ruled line, a pen's and a mouse's far apart.
A straight example therefore stands for all of those, at a few slants.
"""

import numpy as np

from sketchd.ink.drawing import Drawing, Stroke

_MOST_BOW = 0.1  # of the chord
_SLANTS = np.exp(1j * np.radians([-9, -3, 0, 3, 9]))
_TREMORS = 0, 0.003, 0.012  # of the chord
_ALONG = np.linspace(0, 1, 30)
_SHAKE = np.exp(2j * np.arange(len(_ALONG)) ** 2)  # a step in no steady direction at each point


def like_swipes(drawing: Drawing) -> list[Drawing]:
    """Empty unless it is one straight stroke."""
    points = drawing.strokes[0].xy @ (1, 1j)
    if len(drawing.strokes) > 1 or not (chord := points[-1] - points[0]):
        return []
    relative = (points - points[0]) / chord
    if max(np.abs(relative.imag).max(), np.abs(relative.real - 0.5).max() - 0.5) > _MOST_BOW:
        return []
    lines = (chord * slant * (_ALONG + tremor * _SHAKE) for slant in _SLANTS for tremor in _TREMORS)
    return [Drawing([Stroke(np.column_stack((line.real, line.imag)))]) for line in lines]
