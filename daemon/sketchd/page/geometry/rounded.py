"""Shapes made of elliptical arcs. They are fitted to a cloud of points, so strokes may come in any order."""

import cmath
import math

import numpy as np

from sketchd.features.arrays import Floats, Points
from sketchd.page.geometry.figure import Arc, Contour, Figure
from sketchd.page.geometry.frame import Frame
from sketchd.page.geometry.plane import dot, sides_of, unit
from sketchd.page.geometry.sampling import Sample
from sketchd.page.geometry.sides import Side, fit_bars

_RIDGE = 1e-12  # keeps the equations of straight ink solvable
_MOST_AXIS = 1.0  # an ellipse that is far larger than its ink is a guess
_ROUND_ENOUGH = 0.012  # an arc that strays less from a circle, on average, is part of one
_STRETCHES = 1, 1.5, 2.2, 3.3, 5
_QUARTERS = np.array([1, 1j, -1, -1j])
_CAP_SHARES = np.linspace(0.06, 0.6, 13)[:, None, None]  # of a cylinder's half height


def fit_ellipse(ink: Sample, snap: bool) -> Figure:
    frame = _ellipse_through(ink.points) or Frame.around(ink.hull).upright()
    if snap:
        frame = frame.level().evened()
        if frame.half_width == frame.half_height:
            frame = frame._replace(direction=1)
    return Figure([Contour([Arc(frame, 0, math.tau)], is_closed=True)], frame=frame)


def fit_arc(ink: Sample, snap: bool) -> Figure:
    frame = _circle_through(ink.points)
    if np.abs(np.abs(ink.points - frame.centre) - frame.half_width).mean() > _ROUND_ENOUGH:
        frame = _ellipse_through(ink.points) or _end_of_long_ellipse(ink)
    local = frame.local(ink.points)
    angles = np.sort(np.arctan2(local.imag * frame.half_width, local.real * frame.half_height))
    gaps = angles - np.concatenate((angles[-1:] - math.tau, angles[:-1]))
    first = int(gaps.argmax())
    arc = Arc(frame, angles.item(first), math.tau - gaps.item(first))
    vertices = [arc.at(share) for share in (0, 0.5, 1)]
    return Figure([Contour([arc])], vertices, frame, ink.as_drawn(vertices[0], vertices[-1]))


def fit_stadium(ink: Sample, snap: bool) -> Figure:
    # Squaring makes opposite sides agree, and the round ends cancel.
    heading = cmath.sqrt(sum(side * unit(side) for side in sides_of(ink.hull)))
    box = Frame.around(ink.hull, [unit(heading)])
    lengthwise = box if box.half_width >= box.half_height else box.turned(1j)
    # The box touches the outermost wobbles, so take the radius from all the ink.
    spine, local = lengthwise.half_width - lengthwise.half_height, lengthwise.local(ink.points)
    radius = float(np.hypot(np.maximum(np.abs(local.real) - spine, 0), local.imag).mean())
    frame = Frame(box.centre, spine + radius, radius, lengthwise.direction)
    if snap:
        frame = frame.level()
    ends = [
        Frame(frame.centre + way * spine, radius, radius, way) for way in (frame.direction, -frame.direction)
    ]
    outline = Contour([Arc(end, -math.pi / 2, math.pi) for end in ends], is_closed=True)
    return Figure([outline], frame=frame.upright())


def fit_cylinder(ink: Sample, snap: bool) -> Figure:
    """Try the lid at each side of the box, and at each depth."""
    box = Frame.around(ink.hull).upright()
    local = box.local(ink.points) * _QUARTERS.conj()[:, None]  # (quarters, points)
    sizes = np.array([box.half_width, box.half_height] * 2)[:, None]
    half_widths, half_heights = sizes, sizes[::-1]
    bulge = np.sqrt(np.maximum(1 - (local.real / half_widths) ** 2, 0))
    caps = _CAP_SHARES * half_heights  # (depths, quarters, 1)
    rim, drop = half_heights - caps, caps * bulge
    to_curves = np.minimum(np.abs(np.abs(local.imag + rim) - drop), np.abs(local.imag - rim - drop))
    to_walls = np.abs(half_widths - np.abs(local.real))
    depth, quarter = divmod(int(np.minimum(to_curves, to_walls).sum(axis=2).argmin()), len(_QUARTERS))

    frame, cap = box.turned(_QUARTERS.item(quarter)), caps.item(depth, quarter, 0)
    # The curves let a box rock a little, so take the tilt from the walls.
    on_walls = ink.points[to_walls[quarter] < to_curves[depth, quarter]]
    tops, bottoms = ([frame.at(x, y) for x in (-1, 1)] for y in (-1, 1))
    left, right = fit_bars(on_walls, tops, bottoms)
    across = Side(0, -left.spread - right.spread).direction
    frame = Frame.around(ink.hull, [across if dot(across, frame.direction) > 0 else -across])
    if snap:
        frame = frame.level()
    lid, base = (
        Frame(frame.at(0, end * (1 - cap / frame.half_height)), frame.half_width, cap, frame.direction)
        for end in (-1, 1)
    )
    body = Contour([Arc(lid, math.pi, math.pi), Arc(base, 0, math.pi)], is_closed=True)
    return Figure([body, Contour([Arc(lid, 0, math.pi)])], frame=frame, cap=cap)


def _least_squares(terms: Floats, wanted: Floats) -> list[float]:
    normal = terms @ terms.T + _RIDGE * np.eye(len(terms))
    solution: list[float] = np.linalg.solve(normal, terms @ wanted).tolist()
    return solution


def _circle_through(points: Points) -> Frame:
    """Kåsa's fit: x² + y² is linear in x and y on a circle."""
    x, y = points.real, points.imag
    twice_x, twice_y, _ = _least_squares(np.array((x, y, np.ones(len(x)))), x * x + y * y)
    centre = complex(twice_x, twice_y) / 2
    radius = float(np.abs(points - centre).mean())
    return Frame(centre, radius, radius, 1)


def _end_of_long_ellipse(ink: Sample) -> Frame:
    """For a parabola, to which no one ellipse fits best. Squeezed along its axis, it is nearly a circle."""
    axis = 1j * unit(ink.points.item(-1) - ink.points.item(0))
    local = ink.points / axis
    fits = []
    for stretch in _STRETCHES:
        squeezed = local.real / stretch + 1j * local.imag
        centre, radius, *_ = _circle_through(squeezed)
        frame = Frame(complex(centre.real * stretch, centre.imag) * axis, radius * stretch, radius, axis)
        fits.append((float(np.abs(np.abs(squeezed - centre) - radius).mean()) * stretch, frame))
    return min(fits, key=lambda fit: fit[0])[1].upright()


def _ellipse_through(points: Points) -> Frame | None:
    """The conic ax² + bxy + cy² + dx + ey = 1 about the points' mean, if it is a likely ellipse."""
    mean = complex(points.mean())
    x, y = points.real - mean.real, points.imag - mean.imag
    a, b, c, d, e = _least_squares(np.array((x * x, x * y, y * y, x, y)), np.ones(len(x)))
    anisotropy = complex(a - c, b)
    steep, gentle = (a + c + abs(anisotropy)) / 2, (a + c - abs(anisotropy)) / 2  # the eigenvalues
    if gentle <= 0:
        return None
    centre = complex(b * e - 2 * c * d, b * d - 2 * a * e) / (4 * steep * gentle)
    level = 1 - (d * centre.real + e * centre.imag) / 2
    if not 0 < level < gentle * _MOST_AXIS**2:
        return None
    short_axis = cmath.rect(1, cmath.phase(anisotropy) / 2)
    return Frame(mean + centre, math.sqrt(level / steep), math.sqrt(level / gentle), short_axis).upright()
