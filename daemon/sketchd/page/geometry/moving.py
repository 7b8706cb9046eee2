"""Transform an outline as it is, without fitting it again."""

import re

from msgspec.structs import replace

from sketchd.protocol import Geometry, Matrix, Point

_PATH_POINT = re.compile(r"([^ A-Z]+) ([^ A-Z]+)")  # M, L and C take nothing but pairs of coordinates
_DIGITS = 10  # significant ones: enough for small ink far from the origin, and short of rounding noise


def transformed(geometry: Geometry, matrix: Matrix) -> Geometry | None:
    """None for a shape with a centre and axes, since a sheared rectangle, say, is no rectangle."""
    if geometry.centre or "A" in geometry.path:
        return None
    a, b, c, d, e, f = matrix

    def moved(x: float, y: float) -> Point:
        return float(f"{a * x + c * y + e:.{_DIGITS}g}"), float(f"{b * x + d * y + f:.{_DIGITS}g}")

    return replace(
        geometry,
        path=_PATH_POINT.sub(lambda xy: "{} {}".format(*moved(*map(float, xy.groups()))), geometry.path),
        vertices=geometry.vertices and tuple(moved(*vertex) for vertex in geometry.vertices),
        tail=geometry.tail and moved(*geometry.tail),
        head=geometry.head and moved(*geometry.head),
    )
