"""A diagram as a picture, in the page's own coordinates."""

import cmath
import math
from collections.abc import Iterable, Iterator, Sequence
from html import escape

import numpy as np

from sketchd.printing import printable
from sketchd.render.diagram import Connector, Diagram, Node, Part, Text, Trace
from sketchd.render.forms import Arc, Form
from sketchd.render.plane import Box, Points, smooth_pieces
from sketchd.render.typesetting import LINE_HEIGHT, Setting, label_of, setting_of

_LEAST_PIXELS = 1000  # along the picture's longer side, since the ink's units may be anything
_MARGIN_PIXELS = 30
_PEN_PIXELS = 2
_DASH_PIXELS = 8  # and as many between dashes
_BASELINE = 0.35  # below the middle of a line, in sizes of the type


def write(diagram: Diagram) -> str:
    """One line of text. Each symbol is an element whose id is `symbol-<id>`."""
    return _Picture(diagram).document()


class _Picture:
    def __init__(self, diagram: Diagram) -> None:
        self._diagram = diagram
        self._settings = dict(_settings(diagram))
        self._owners: dict[Part, object] = {
            text: owner.name for owner in diagram.owners() for text in owner.texts if text.name != owner.name
        }
        self._extent = _extent(diagram, self._settings.values())
        longer = max(self._extent.size.real, self._extent.size.imag)
        self._zoom = max(_LEAST_PIXELS / longer, 1) if longer else 1
        self._pixel = diagram.pixel / self._zoom  # of the picture, in the page's units
        self._digits = 2 - math.floor(math.log10(self._pixel))

    def document(self) -> str:
        view = self._extent.padded(_MARGIN_PIXELS / self._zoom)
        size = view.size * self._diagram.pixel
        view_box = (
            f"{self._points([view.low])} {round(size.real, self._digits)} {round(size.imag, self._digits)}"
        )
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{view_box}" '
            f'width="{size.real / self._pixel:.0f}" height="{size.imag / self._pixel:.0f}" '
            f'fill="none" stroke="black" stroke-width="{_PEN_PIXELS * self._pixel:.3g}" '
            f'stroke-linecap="round" stroke-linejoin="round">{"".join(self._elements())}</svg>'
        )

    def _elements(self) -> Iterator[str]:
        diagram = self._diagram
        joined = {end for connector in diagram.connectors for end in connector.ends}
        for node in diagram.nodes:
            if not node.is_text and (node.ink or node.symbol.geometry or node in joined):
                yield self._path(node, self._as_recognised(node) or self._node_data(node))
        for connector in diagram.connectors:
            if data := self._as_recognised(connector) or self._connector_data(connector):
                yield self._path(connector, data)
        for text in diagram.all_texts():
            if text.ink and not text.words:
                yield self._path(text, self._ink_data(text.ink))
        for text, setting in self._settings.items():
            yield self._text(text, setting)
        colours: dict[str | None, list[Trace]] = {}
        for mark in diagram.all_marks():
            colours.setdefault(mark.colour, []).append(mark)
        for index, (colour, marks) in enumerate(colours.items()):
            name = f"unrecognised-{index}" if index else "unrecognised"
            yield f'<path id="{name}"{_painted(colour)} d="{self._ink_data(marks)}"/>'

    def _as_recognised(self, part: Part) -> str | None:
        geometry = part.symbol.geometry
        return geometry.path if geometry and not self._diagram.is_tidied else None

    def _named(self, part: Part) -> str:
        links = {"parent": self._owners.get(part, part.symbol.parent)}
        if isinstance(part, Connector):
            source, target = (end and end.name for end in part.ends)
            links = {"source": source, "target": target}
        data = (f' data-{role}="symbol-{name}"' for role, name in links.items() if name is not None)
        return f'id="symbol-{part.name}"{"".join(data)}'

    def _path(self, part: Node | Connector | Text, data: str) -> str:
        looks = _painted(part.colour)
        if isinstance(part, Connector) and part.is_dashed:
            looks += f' stroke-dasharray="{_DASH_PIXELS * self._pixel:.3g}"'
        title = escape(printable(part.symbol.label))
        return f'<path {self._named(part)}{looks} d="{escape(data)}"><title>{title}</title></path>'

    def _text(self, text: Text, setting: Setting) -> str:
        """It is scaled into place, since browsers do not draw type whose size in any units is very small."""
        first = _BASELINE - LINE_HEIGHT * (len(setting.lines) - 1) / 2
        lines = (
            f'<tspan x="0" y="{(first + LINE_HEIGHT * row) * setting.size:.1f}">{escape(line)}</tspan>'
            for row, line in enumerate(setting.lines)
        )
        return (
            f'<text {self._named(text)} transform="translate({self._points([setting.centre])}) '
            f'scale({self._diagram.pixel:.5g})" font-family="sans-serif" font-size="{setting.size}" '
            f'text-anchor="middle" stroke="none" fill="{escape(setting.colour or "black")}">'
            f"{''.join(lines)}</text>"
        )

    def _node_data(self, node: Node) -> str:
        if node.form:
            return " ".join(self._form_commands(node.form))
        if not node.figure:
            return self._ink_data(node.traces())
        return " ".join(self._line_data(line) + (" Z" if line[0] == line[-1] else "") for line in node.figure)

    def _form_commands(self, form: Form) -> Iterator[str]:
        degrees = round(math.degrees(cmath.phase(form.direction)), 2)
        for number, contour in enumerate(form.contours()):
            for index, step in enumerate(contour):
                # In quarters, since SVG finds an arc's centre from its ends, and badly if they are opposite.
                points = step.points(quarter_steps=1) if isinstance(step, Arc) else [step]
                start, *stops = (self._points([form.centre + form.direction * point]) for point in points)
                yield f"{'L' if index else 'M'} {start}"
                if isinstance(step, Arc):
                    radii = step.radii * self._diagram.pixel
                    ellipse = f"{round(radii.real, self._digits)} {round(radii.imag, self._digits)} {degrees}"
                    yield from (f"A {ellipse} 0 1 {stop}" for stop in stops)
            if number == 0:
                yield "Z"

    def _connector_data(self, connector: Connector) -> str:
        route = connector.route
        if not route:
            return self._ink_data(connector.ink)
        shaft = self._line_data(route)
        if connector.is_curved:
            pieces = (f"C {self._points(piece)}" for piece in smooth_pieces(route))
            shaft = " ".join([f"M {self._points(route[:1])}", *pieces])
        return " ".join([shaft, *map(self._line_data, connector.barbs())])

    def _ink_data(self, ink: Iterable[Trace]) -> str:
        return " ".join(self._line_data(trace.points) for trace in ink)

    def _line_data(self, line: Points | Sequence[complex]) -> str:
        """A dot shows only as a line of no length."""
        return f"M {self._points(line[:1])} L {self._points(line[1:] if len(line) > 1 else line)}"

    def _points(self, points: Points | Sequence[complex]) -> str:
        numbers = self._diagram.on_page(np.array(points, dtype=complex)).view(float)
        return " ".join([f"%.{max(self._digits, 0)}f"] * len(numbers)) % tuple(numbers.tolist())


def _settings(diagram: Diagram) -> Iterator[tuple[Text, Setting]]:
    """A shape's only text is centred in it once the diagram is tidied."""
    labels = {
        node.texts[0]: label_of(node) for node in diagram.nodes if diagram.is_tidied and len(node.texts) == 1
    }
    for text in diagram.all_texts():
        if setting := labels.get(text) or setting_of(text):
            yield text, setting


def _extent(diagram: Diagram, settings: Iterable[Setting]) -> Box:
    corners = [
        *(corner for node in diagram.nodes for corner in node.box),
        *(corner for text in diagram.all_texts() for corner in text.box),
        *(corner for setting in settings for corner in setting.box),
        *(point for connector in diagram.connectors for point in connector.route),
    ]
    ink = [*diagram.all_marks(), *(trace for connector in diagram.connectors for trace in connector.ink)]
    lines = [trace.points for trace in ink] + ([np.array(corners)] if corners else [])
    return Box.around_lines(lines) if lines else Box(0, 0)


def _painted(colour: str | None) -> str:
    return f' stroke="{escape(colour)}"' if colour else ""
