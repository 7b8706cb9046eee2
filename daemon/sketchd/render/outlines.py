"""From a symbol's geometry to the forms, figures and routes of a diagram."""

import cmath
import math
import re
from collections.abc import Callable

import numpy as np

from sketchd.protocol import Geometry
from sketchd.render.forms import Form, nearest_form
from sketchd.render.plane import Points, along_bezier, evenly, heading, simplified, stretched

Place = Callable[[float, float], complex]  # from the page's coordinates to the diagram's

_FRAMED = frozenset({"rectangle", "diamond", "ellipse", "stadium", "cylinder"})
_ROUNDING = 0.002  # of a shape's size: what is lost when its geometry is written with few digits
_CORNER = math.radians(45)  # between two chords of a flattened curve, which are short
_CURVE_LEGS = 4, 6, 8, 12, 16, 24, 32, 48, 64  # the counts to try
_MOST_CURVE_GAP = 1.5  # pixels between a curve and the chords of its route
_ARC_STEPS = 64
_MOST_LEGS = 512  # which bounds the cost of a path from a loaded page. A fitted one has fewer


def form_of(geometry: Geometry, place: Place, pixel: float) -> Form | None:
    if geometry.kind in _FRAMED and geometry.centre and geometry.axes:
        size = complex(*(max(2 * axis / pixel, 1) for axis in geometry.axes))
        direction = cmath.rect(1, math.radians(geometry.angle or 0))
        return Form(geometry.kind, place(*geometry.centre), size, direction, (geometry.cap or 0) / pixel)
    if geometry.vertices and geometry.path.endswith("Z"):
        return nearest_form([place(*vertex) for vertex in geometry.vertices], _ROUNDING)
    return None


def figure_of(geometry: Geometry, place: Place) -> list[Points]:
    """Its path as polylines. Arcs are left to `form_of` and `route_of`, which know their ellipses."""
    lines: list[list[complex]] = []
    for command, arguments in re.findall(r"([MLCZ])([^A-Z]*)", geometry.path):
        numbers = list(map(float, arguments.split()))
        points = list(map(place, numbers[::2], numbers[1::2]))
        if command == "M":
            lines.append(points)
        elif command == "C":
            lines[-1] += along_bezier(lines[-1][-1], *points)
        else:
            lines[-1] += points or lines[-1][:1]
    return [np.array(line) for line in lines]


def route_of(geometry: Geometry, place: Place, pixel: float) -> tuple[list[complex], bool]:
    """A connector's vertices from tail to head, and whether it curves through them."""
    if geometry.kind == "arc":
        return _curve_route(_along_arc(geometry, place, pixel))
    lines = figure_of(geometry, place)  # the shaft comes before the heads
    if not lines or len(lines[0]) < 2:
        return [], False
    shaft = lines[0] if len(lines[0]) <= _MOST_LEGS else evenly(lines[0], _MOST_LEGS)
    return _curve_route(shaft) if "C" in geometry.path else (shaft.tolist(), False)


def _curve_route(curve: Points) -> tuple[list[complex], bool]:
    """Editors draw different splines through the same vertices, but agree if those are close and even."""
    chords = np.diff(curve)
    corners = simplified(curve, _MOST_CURVE_GAP)
    if len(corners) == 2 or (np.abs(np.angle(chords[1:] * chords[:-1].conj())) > _CORNER).any():
        return corners, False
    for legs in _CURVE_LEGS:
        points = evenly(curve, 2 * legs)
        vertices, middles = points[::2], points[1::2]
        if np.abs((vertices[1:] + vertices[:-1]) / 2 - middles).max() < _MOST_CURVE_GAP:
            break
    return vertices.tolist(), True


def _along_arc(geometry: Geometry, place: Place, pixel: float) -> Points:
    assert geometry.vertices
    assert geometry.centre
    assert geometry.axes
    centre, radii = place(*geometry.centre), complex(*geometry.axes) / pixel
    direction = cmath.rect(1, math.radians(geometry.angle or 0))
    squeeze = complex(radii.imag, radii.real)  # which makes the ellipse a circle
    first, middle = (
        heading(0, stretched((place(*vertex) - centre) / direction, squeeze))
        for vertex in geometry.vertices[:2]
    )
    angles = np.linspace(0, 2 * abs(cmath.phase(middle / first)), _ARC_STEPS + 1) + cmath.phase(first)
    points: Points = centre + direction * (radii.real * np.cos(angles) + 1j * radii.imag * np.sin(angles))
    # The vertices are clockwise, whichever way it was drawn.
    return points if geometry.tail == geometry.vertices[0] else points[::-1]
