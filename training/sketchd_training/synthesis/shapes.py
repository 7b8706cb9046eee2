"""Synthetic drawings of everyday shapes, from which the bundled model is trained."""

from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy as np
from numpy.random import Generator

from sketchd.features.arrays import Points
from sketchd.ink.drawing import Drawing
from sketchd_training.synthesis.curves import bounds, evenly, scatter, stroke_of, waves

Outline = list[Points]  # strokes as ideal polylines, in drawing order


def synthetic_shapes(per_label: int, seed: int = 0) -> Iterator[Drawing]:
    rng = np.random.default_rng(seed)
    for label in OUTLINES:
        # Lines are also parts of most other shapes, and must not be outnumbered by those.
        for _ in range(per_label * (3 if label == "line" else 1)):
            yield draw_shape(label, rng)


def draw_shape(label: str, rng: Generator) -> Drawing:
    outline = OUTLINES[label](rng)
    size, unsteadiness = abs(bounds(outline)[1]), rng.uniform(0.3, 1.5)
    curves = [_by_hand(_bowed(line, 0.04 * unsteadiness, rng) / size, unsteadiness, rng) for line in outline]
    if label != "line" and rng.random() < 0.06:  # a touch-up where a stroke ended
        after = rng.integers(len(curves))
        curves.insert(after + 1, curves[after][-1] + np.array([scatter(rng, 0.012) for _ in range(3)]))
    return Drawing([stroke_of(curve) for curve in curves], label)


def _bowed(line: Points, spread: float, rng: Generator) -> Points:
    sides = [_arc(start, end, rng.normal(0, spread * 2)) for start, end in pairwise(line)]
    return np.concatenate(sides)


def _arc(start: complex, end: complex, bow: float) -> Points:
    along = np.linspace(0, 1, 8)
    return start + (end - start) * (along + 1j * bow * along * (1 - along))


def _by_hand(line: Points, unsteadiness: float, rng: Generator) -> Points:
    """Trace a polyline with rounded corners, a wobble and sometimes a hook at an end."""
    length = np.abs(np.diff(line)).sum()
    curve = evenly(line, int(60 * length) + 8)
    for _ in range(int(rng.exponential(3 * unsteadiness))):
        curve[1:-1] = (curve[:-2] + 2 * curve[1:-1] + curve[2:]) / 4
    for depth, cycles in (0.008, 0.7), (0.002, 3):
        noise = waves(rng, len(curve), cycles * length) + 1j * waves(rng, len(curve), cycles * length)
        curve += depth * unsteadiness * noise
    hooks = [[curve[end] + scatter(rng, 0.018)] if rng.random() < 0.2 else [] for end in (0, -1)]
    return np.concatenate((hooks[0], curve, hooks[1])) + scatter(rng, 0.006 * unsteadiness)


def _turned(points: Points, rng: Generator, spread: float) -> Points:
    turned: Points = points * np.exp(1j * rng.normal(0, spread))
    return turned


def _stretched(points: Points, rng: Generator, least: float, most: float) -> Points:
    stretched: Points = points.real * np.exp(rng.uniform(np.log(least), np.log(most))) + 1j * points.imag
    return stretched


def _either_way(line: Points, rng: Generator) -> Points:
    return line[::-1] if rng.random() < 0.5 else line


def _polygon(corners: Points, rng: Generator, sloppiness: float = 0.03, lifts: float = 0.45) -> Outline:
    """Go round from any corner, in one stroke or several, perhaps not quite closing."""
    extent = bounds([corners])[1]
    corners = corners + rng.normal(0, sloppiness, (len(corners), 2)) @ (1, 1j) * min(extent.real, extent.imag)
    path = np.roll(_either_way(corners, rng), rng.integers(len(corners)))
    path = np.append(path, path[0] + (path[0] - path[-1]) * rng.normal(0, 0.07))
    if rng.random() > lifts:
        return [
            np.append(path, path[0] + (path[1] - path[0]) * rng.uniform(0, 0.5))
            if rng.random() < 0.15
            else path
        ]
    cuts = [0, *(1 + np.flatnonzero(rng.random(len(corners) - 1) < rng.uniform(0.3, 1.2))), len(corners)]
    strokes = [_either_way(path[start : end + 1], rng) for start, end in pairwise(cuts)]
    return [strokes[index] for index in rng.permutation(len(strokes))]


def _line(rng: Generator) -> Outline:
    return [np.array([0, _heading(rng)])]


def _heading(rng: Generator) -> complex:
    """Often near level or upright."""
    square = rng.integers(4) * np.pi / 2 + rng.normal(0, 0.08)
    return complex(np.exp(1j * (square if rng.random() < 0.3 else rng.uniform(0, 2 * np.pi))))


def _arrow(rng: Generator) -> Outline:
    if rng.random() < 0.25:  # with an elbow
        elbow = -rng.uniform(0.3, 1)
        shaft = np.array([elbow + 1j * rng.choice([1, -1]) * rng.uniform(0.2, 1), elbow, 0])
        size = rng.uniform(0.06, 0.22)
    else:
        shaft, size = _arc(-1, 0, rng.normal(0, 0.2)), np.exp(rng.uniform(np.log(0.08), np.log(0.7)))
    opening, tip = rng.uniform(0.35, 0.9), size * (rng.uniform(-0.2, 0.6) + scatter(rng, 0.06))
    left, right = (
        -size * np.exp(side * 1j * opening + scatter(rng, 0.13)) for side in rng.permutation([1, -1])
    )
    styles: list[Outline] = [
        [shaft, tip + np.array([left, 0, right])],
        [shaft, tip + np.array([left, 0, right])],
        [shaft, tip + np.array([left, 0, right, left])],
        [shaft, _either_way(np.array([left, 0]), rng), _either_way(np.array([right, 0]), rng)],
        [np.append(shaft, [left, 0, right])],
        [np.append(shaft, [left, right, 0])],
        [np.append(shaft, left), np.array([0, right])],
    ]
    heading = _heading(rng)
    strokes = [stroke * heading for stroke in styles[rng.integers(len(styles))]]
    return strokes[::-1] if rng.random() < 0.1 else strokes


def _rectangle(rng: Generator) -> Outline:
    return _polygon(_turned(_stretched(np.array([0, 1, 1 + 1j, 1j]), rng, 0.35, 5), rng, 0.06), rng)


def _diamond(rng: Generator) -> Outline:
    return _polygon(_turned(_stretched(np.array([1, 1j, -1, -1j]), rng, 0.55, 3), rng, 0.06), rng)


def _triangle(rng: Generator) -> Outline:
    corners = _stretched(np.array([0, 1, rng.choice([0.5, 0.5, rng.random()]) - 0.87j]), rng, 0.6, 1.8)
    return _polygon(_turned(corners, rng, 0.08) * (_heading(rng) if rng.random() < 0.35 else 1), rng)


def _ellipse(rng: Generator) -> Outline:
    turns = np.linspace(0, rng.uniform(0.92, 1.22), 60)
    circle = np.exp(2j * np.pi * (rng.random() + rng.choice([1, -1]) * turns)) * (
        1 + rng.normal(0, 0.08) * turns
    )
    oval = _stretched(circle, rng, *((0.85, 1.2) if rng.random() < 0.4 else (0.5, 3.5)))
    oval = _turned(oval, rng, 0.1 if rng.random() < 0.7 else 1)
    cut = rng.integers(20, 40)
    return [oval] if rng.random() < 0.9 else [oval[: cut + 1], _either_way(oval[cut:], rng)]


def _star(rng: Generator) -> Outline:
    if rng.random() < 0.6:
        corners = np.exp(4j * np.pi * np.arange(5) / 5)
    else:
        corners = np.exp(2j * np.pi * np.arange(10) / 10) * np.resize([1, rng.uniform(0.35, 0.55)], 10)
    return _polygon(_turned(_stretched(-1j * corners, rng, 0.7, 1.4), rng, 0.15), rng, 0.045, lifts=0)


def _check(rng: Generator) -> Outline:
    short = rng.uniform(0.15, 0.6) * np.exp(-1j * rng.uniform(1.8, 2.6))
    long = np.exp(-1j * rng.uniform(0.65, 1.3))
    flourish = rng.uniform(0, 1) * (rng.random() < 0.5)
    return [np.concatenate((_arc(short, 0, -1.2 * flourish * rng.random()), _arc(0, long, -0.6 * flourish)))]


def _cross(rng: Generator) -> Outline:
    slant = rng.uniform(0.6, 1.05)
    bars = [
        np.array([-1, 1]) * np.exp(side * 1j * slant + scatter(rng, 0.1)) for side in rng.permutation([1, -1])
    ]
    return [_either_way(bar, rng) + scatter(rng, 0.08) for bar in bars]


OUTLINES: dict[str, Callable[[Generator], Outline]] = {
    "arrow": _arrow,
    "check": _check,
    "cross": _cross,
    "diamond": _diamond,
    "ellipse": _ellipse,
    "line": _line,
    "rectangle": _rectangle,
    "star": _star,
    "triangle": _triangle,
}
