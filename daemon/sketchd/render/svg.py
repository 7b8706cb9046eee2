"""A page as SVG: shapes as their clean outlines, and everything else as it was drawn."""

import math
from collections.abc import Iterable, Iterator, Sequence
from html import escape

from sketchd.printing import printable
from sketchd.protocol import PageStroke, Symbol

_Points = Sequence[Sequence[float]]

_PIXELS = 1000  # along the picture's longer side, since the ink's units may be anything
_MARGIN_PIXELS = 30
_PEN_PIXELS = 2
_DASH_PIXELS = 8  # and as many between dashes


def to_svg(symbols: Iterable[Symbol], strokes: Iterable[PageStroke]) -> str:
    """One line of text. Each symbol is a path whose id is `symbol-<id>`, in the page's own coordinates."""
    symbols, ink = list(symbols), {stroke.id: stroke.points for stroke in strokes}
    corners = [corner for symbol in symbols for corner in _corners(symbol)]
    places = [*corners, *(point for points in ink.values() for point in points)] or [(0, 0)]
    left, top = (min(place[axis] for place in places) for axis in (0, 1))
    width, height = max(place[0] for place in places) - left, max(place[1] for place in places) - top
    pixel = max(width, height) / _PIXELS or 1
    margin = _MARGIN_PIXELS * pixel
    view = left - margin, top - margin, width + 2 * margin, height + 2 * margin
    digits = 2 - math.floor(math.log10(pixel))

    elements = []
    for symbol in symbols:
        held = (ink[stroke][first : last + 1] for stroke, first, last in _parts(symbol, ink))
        if path := symbol.geometry.path if symbol.geometry else _ink_path(held, digits):
            elements.append(_symbol_element(symbol, path, pixel))
    if loose := _ink_path(_loose_ink(symbols, ink), digits):
        elements.append(f'<path id="unrecognised" d="{loose}"/>')
    view_box = " ".join(str(round(value, digits)) for value in view)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{view_box}" '
        f'width="{view[2] / pixel:.0f}" height="{view[3] / pixel:.0f}" fill="none" stroke="black" '
        f'stroke-width="{_PEN_PIXELS * pixel:.3g}" stroke-linecap="round" stroke-linejoin="round">'
        f"{''.join(elements)}</svg>"
    )


def _corners(symbol: Symbol) -> _Points:
    """A clean outline may reach beyond its ink."""
    corners = [symbol.bbox[:2], symbol.bbox[2:]]
    if (geometry := symbol.geometry) and geometry.vertices:
        return [*corners, *geometry.vertices]
    if geometry and geometry.centre and geometry.axes:
        (x, y), (a, b), angle = geometry.centre, geometry.axes, math.radians(geometry.angle or 0)
        across = math.hypot(a * math.cos(angle), b * math.sin(angle))
        down = math.hypot(a * math.sin(angle), b * math.cos(angle))
        corners += (x - across, y - down), (x + across, y + down)
    return corners


def _symbol_element(symbol: Symbol, path: str, pixel: float) -> str:
    data = "".join(f' data-{role}="symbol-{named}"' for role, named in symbol.links.items())
    if symbol.geometry and symbol.geometry.dashed:
        data += f' stroke-dasharray="{_DASH_PIXELS * pixel:.3g}"'
    title = escape(printable(symbol.label))
    return f'<path id="symbol-{symbol.id}"{data} d="{escape(path)}"><title>{title}</title></path>'


def _parts(symbol: Symbol, ink: dict[int, list[list[float]]]) -> list[tuple[int, int, int]]:
    """Of the ink that is still there: a committed symbol outlives its strokes."""
    if symbol.parts:
        return [part for part in symbol.parts if part[0] in ink]
    return [(stroke, 0, len(ink[stroke]) - 1) for stroke in symbol.strokes if stroke in ink]


def _loose_ink(symbols: Iterable[Symbol], ink: dict[int, list[list[float]]]) -> Iterator[_Points]:
    held: dict[int, list[tuple[int, int]]] = {}
    for symbol in symbols:
        for stroke, first, last in _parts(symbol, ink):
            held.setdefault(stroke, []).append((first, last))
    for stroke, points in ink.items():
        if stroke not in held:
            yield points
            continue
        reached = 0
        for first, last in [*sorted(held[stroke]), (len(points) - 1, 0)]:
            if first > reached:
                yield points[reached : first + 1]
            reached = max(reached, last)


def _ink_path(runs: Iterable[_Points], digits: int) -> str:
    commands = []
    for points in runs:
        start, *rest = (f"{round(point[0], digits)} {round(point[1], digits)}" for point in points)
        commands.append(f"M {start} L {' '.join(rest) or start}")  # a dot shows only as a line of no length
    return " ".join(commands)
