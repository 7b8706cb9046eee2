"""Synthetic scribbles that scratch out given ink."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

STYLES = "zigzag", "rounded zigzag", "lengthwise zigzag", "loops"
_LEAST_BREADTH = 0.35  # of its length, for a scribble over a bare line
_THIN = 0.12  # ink that is narrower for its length is such a line


def scribble_over(xy: NDArray[np.float64], style: str, rng: Generator) -> NDArray[np.float64]:
    """Its points, as sparse as a mouse's or as dense as a pen's. Both arrays are (points, 2)."""
    points = xy[:, 0] + 1j * xy[:, 1]
    turns = np.exp(1j * np.linspace(0, np.pi, 36, endpoint=False))
    axis = turns[np.ptp((points / turns[:, None]).imag, axis=1).argmin()] * rng.choice([-1, 1])
    x, y = (points / axis).real, (points / axis).imag
    centre = complex(x.max() + x.min(), y.max() + y.min()) / 2
    length, breadth = np.ptp(x), np.ptp(y)
    if breadth < _THIN * length:
        breadth = length * rng.uniform(_LEAST_BREADTH, 1)
    least = 5 if style == "lengthwise zigzag" else max(6, round(2 * length / breadth))
    count = int(rng.integers(least, 2 * least + 3))  # of passes

    phase = np.linspace(0, count, count * int(rng.choice([3, 8, 40])) + 1)

    def uneven(spread: float) -> NDArray[np.float64]:
        return np.interp(phase, np.arange(count + 1), rng.normal(0, spread, count + 1))

    wave = np.cos(np.pi * phase)
    swing = (wave if style in ("rounded zigzag", "loops") else np.arcsin(wave) * 2 / np.pi) * (
        1 + uneven(0.12)
    )
    onward = 2 * (phase + uneven(0.2)) / count - 1
    if style == "loops":
        radius = rng.uniform(0.25, 0.45) * breadth / length * 2
        onward = onward * (1 - radius / 2) + radius * np.sin(np.pi * phase)
    along, across = (swing, onward) if style == "lengthwise zigzag" else (onward, swing)
    across = across * breadth / 2 * rng.uniform(0.85, 1.25)
    along = along * length / 2 * rng.uniform(0.95, 1.15) + across * rng.uniform(-0.5, 0.5)
    tremor = rng.normal(0, 0.004 * breadth, (len(phase), 2))
    path = (centre + along + 1j * across) * axis
    return np.column_stack((path.real + tremor[:, 0], path.imag + tremor[:, 1]))
