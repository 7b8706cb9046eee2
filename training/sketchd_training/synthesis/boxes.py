"""Closed shapes that can hold writing, as strokes in drawing order, about 1 high and `aspect` wide."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from sketchd.features.arrays import Points
from sketchd_training.synthesis.curves import Outline, bounds, circular, closed, scatter, stretched
from sketchd_training.synthesis.phrases import weighted
from sketchd_training.synthesis.planning import plan, shuffled

# Over half of real flowcharts' boxes take two or three strokes. Corners count clockwise from the top left.
_FOUR_SIDED_HABITS: dict[tuple[tuple[int, ...], ...], float] = {
    ((0, 3), (0, 1, 2), (3, 2)): 5,
    ((0, 3), (0, 1, 2), (2, 3)): 1,
    ((0, 3), (3, 2), (0, 1, 2)): 1,
    ((0, 3, 2), (0, 1), (1, 2)): 1,
    ((0, 3), (0, 1, 2, 3)): 3,
    ((0, 3, 2), (0, 1, 2)): 3,
    ((0, 1, 2), (0, 3, 2)): 1,
}


class Box(NamedTuple):
    strokes: Callable[[float, Generator], Outline]
    aspects: tuple[float, float]  # the least and most, when it is drawn empty
    room: float  # the share of its width and height that writing can fill


def polygon(vertices: Points, rng: Generator, sloppiness: float = 0.05, lifts: float = 0.55) -> Outline:
    centre, extent = bounds([vertices])
    errors = rng.normal(0, sloppiness * rng.uniform(0.2, 1.3), (len(vertices), 2)) @ (1, 1j)
    size = min(extent.real, extent.imag)
    vertices = vertices - centre + errors * size
    if len(vertices) == 4 and rng.random() < 0.55 * lifts:
        vertices = np.roll(
            vertices, -(vertices.real / extent.real + 1.2 * vertices.imag / extent.imag).argmin()
        )
        return [vertices[list(run)] + scatter(rng, 0.025 * size) for run in weighted(_FOUR_SIDED_HABITS, rng)]
    return plan([closed(vertices)], rng, lifts)


def _rectangle(aspect: float, rng: Generator) -> Outline:
    if rng.random() < 0.05:
        return plan([_rounded(aspect, rng.uniform(0.08, 0.2) * min(aspect, 1))], rng, 0.2)
    vertices = np.array([0, aspect, aspect + 1j, 1j])
    if rng.random() < 0.12:  # drawn in haste, it leans with the writing or has one side askew
        vertices[rng.integers(2) : 2] += rng.normal(0.05, 0.08) * min(aspect, 1)
    return polygon(vertices, rng, 0.09 if rng.random() < 0.15 else 0.05)


def _parallelogram(aspect: float, rng: Generator) -> Outline:
    lean = min(rng.uniform(0.38, 1.15), 0.45 * aspect)
    vertices = np.array([lean, aspect, aspect - lean * rng.uniform(0.8, 1.2) + 1j, 1j])
    return polygon(vertices if rng.random() < 0.8 else vertices.conj(), rng, 0.04, lifts=0.7)


def _diamond(aspect: float, rng: Generator) -> Outline:
    vertices = stretched(np.array([1, 1j, -1, -1j]) / 2, aspect)
    return polygon(vertices + rng.normal(0, 0.04 * aspect) * np.array([0, 1, 0, rng.normal()]), rng)


def _triangle(aspect: float, rng: Generator) -> Outline:
    apex = rng.choice([rng.normal(0.5, 0.08), rng.random(), float(rng.integers(2))], p=(0.65, 0.2, 0.15))
    return polygon(np.array([0, aspect, aspect * apex - 1j]), rng, lifts=0.35)


def _pentagon(aspect: float, rng: Generator) -> Outline:
    vertices = -0.55j * np.exp(2j * np.pi * np.arange(5) / 5)
    if rng.random() < 0.25:  # like a house
        eaves = rng.uniform(0.35, 0.5) * 1j
        vertices = np.array([0.5, 1 + eaves, 1 + 1j, 1j, eaves])
    return polygon(stretched(vertices, aspect), rng, 0.025, lifts=0.35)


def _hexagon(aspect: float, rng: Generator) -> Outline:
    point = min(rng.uniform(0.25, 0.5), 0.3 * aspect)
    vertices = np.array([point, aspect - point, aspect + 0.5j, aspect - point + 1j, point + 1j, 0.5j])
    return polygon(vertices * (1j if aspect < 1.4 and rng.random() < 0.4 else 1), rng, 0.025, lifts=0.35)


def _other_polygon(aspect: float, rng: Generator) -> Outline:
    """Never near a rectangle, parallelogram or diamond, since sloppy ones of those are far commoner."""
    vertices = weighted({_trapezoid: 5, _quadrilateral: 1.5, _many_corners: 2, _ell: 1.5}, rng)(aspect, rng)
    vertices = vertices.conj() if rng.random() < 0.35 else vertices
    return polygon(-vertices.conj() if rng.random() < 0.5 else vertices, rng, 0.02, lifts=0.35)


def _trapezoid(aspect: float, rng: Generator) -> Points:
    is_right = rng.random() < 0.4
    left = 0 if is_right else rng.uniform(0.36, 0.85)
    right = rng.uniform(0.52, 1.1) if is_right else left * rng.uniform(0.9, 1.2)
    width = max(aspect, (left + right) / 0.65)  # or it would be nearly a triangle
    width = min(width, (left + right) / 0.25)  # or nearly a rectangle
    return np.array([left, width - right, width + 1j, 1j])


def _quadrilateral(aspect: float, rng: Generator) -> Points:
    """Convex, with four plain corners, and two opposite sides that are far from parallel."""
    while True:
        vertices = stretched(
            np.array([0, 1, 1 + 1j, 1j]) + rng.normal(0, 0.25, (4, 2)) @ (1, 1j), aspect**0.5
        )
        sides = np.diff(closed(vertices))
        bends, lengths = np.angle(np.roll(sides, -1) / sides), np.abs(sides)
        splay = np.abs(np.angle(-sides[:2] / sides[2:])).max()
        if splay > 0.75 and bends.min() > 0.75 and bends.max() < 2.4 and lengths.min() > 0.35 * lengths.max():
            return vertices


def _many_corners(aspect: float, rng: Generator) -> Points:
    """Seven or eight: regular, or with one or two pushed in."""
    count = rng.choice([7, 8, 8])
    vertices: Points = 0.55j * np.exp(2j * np.pi * (np.arange(count) + 0.5) / count)
    if rng.random() < 0.45:
        vertices *= rng.uniform(0.85, 1.15, count)
        vertices[rng.integers(count, size=rng.integers(1, 3))] *= rng.uniform(0.25, 0.5)
    return stretched(vertices, aspect**0.3)


def _ell(aspect: float, rng: Generator) -> Points:
    width = aspect**0.6
    across, down = width * rng.uniform(0.3, 0.6), 1j * rng.uniform(0.4, 0.7)
    return np.array([0, across, across + down, width + down, width + 1j, 1j])


def _ellipse(aspect: float, rng: Generator) -> Outline:
    ring = circular(0, 2 * np.pi)[:-1]
    lumps = sum(
        (scatter(rng, depth) * ring**waves).real for waves, depth in ((2, 0.035), (3, 0.02), (4, 0.008))
    )
    return plan([closed(stretched(ring * (1 + lumps) / 2, aspect))], rng, lifts=0.1)


def _stadium(aspect: float, rng: Generator) -> Outline:
    aspect = max(aspect, 1.7)
    if rng.random() < 0.55:
        return plan([_rounded(aspect, rng.uniform(0.38, 0.5))], rng, lifts=0.1)
    bulge = rng.uniform(0.5, 1.1)
    end = stretched(circular(-np.pi / 2, np.pi) / 2, bulge) + (aspect - bulge) / 2
    parts = [-end, np.array([-end[-1], end[0]]), end, np.array([end[-1], -end[0]])]
    cuts = np.flatnonzero(rng.random(3) < rng.uniform(0.3, 1.3)) + 1
    runs = np.split(np.roll(np.arange(4), rng.integers(4)), cuts)
    return shuffled([np.concatenate([parts[index] for index in run]) for run in runs], rng)


def _rounded(aspect: float, radius: float) -> Points:
    centres = stretched(
        np.array([1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j]), (aspect / 2 - radius) / (0.501 - radius)
    )
    quarters = (radius * circular(0, np.pi / 2) * 1j**quarter for quarter in range(4))
    return closed(
        np.concatenate([at * (0.501 - radius) + arc for at, arc in zip(centres, quarters, strict=True)])
    )


def _cylinder(aspect: float, rng: Generator) -> Outline:
    depth = min(aspect * rng.uniform(0.1, 0.22), 0.2)
    rim = stretched(circular(np.pi, -2 * np.pi), aspect / 2 / depth) * depth
    top, bottom = rim - (0.5 - depth) * 1j, rim + (0.5 - depth) * 1j
    front = bottom[: len(rim) // 2 + 1]
    left, right = np.array([top[0], front[0]]), np.array([top[len(rim) // 2], front[-1]])
    if rng.random() < 0.4:
        body = plan([np.concatenate((left, front, right[::-1]))], rng, lifts=0.4)
    else:
        body = shuffled([left, right, bottom if rng.random() < 0.25 else front], rng)
    lid = plan([top], rng, lifts=0.1)
    return [*lid, *body] if rng.random() < 0.85 else [*body, *lid]


BOXES = {
    "cylinder": Box(_cylinder, (0.45, 1.6), 0.5),
    "diamond": Box(_diamond, (0.55, 3.2), 0.55),
    "ellipse": Box(_ellipse, (0.45, 3.8), 0.68),
    "hexagon": Box(_hexagon, (0.95, 2.6), 0.68),
    "parallelogram": Box(_parallelogram, (1.2, 7), 0.68),
    "pentagon": Box(_pentagon, (0.8, 1.35), 0.55),
    "polygon": Box(_other_polygon, (1, 3.5), 0.55),
    "rectangle": Box(_rectangle, (0.3, 6.5), 0.8),
    "stadium": Box(_stadium, (1.8, 5), 0.72),
    "triangle": Box(_triangle, (0.55, 3), 0.35),
}
