"""From symbols and strokes to a diagram, just as they were recognised."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from statistics import geometric_mean, median

import numpy as np

from sketchd.ink.drawing import TEXT, Drawing, Style
from sketchd.protocol import CONNECTORS, SURE_TEXT, PageStroke, Symbol
from sketchd.render.diagram import Connector, Diagram, Node, Text, Trace, box_of
from sketchd.render.neighbours import touching
from sketchd.render.outlines import figure_of, form_of, route_of
from sketchd.render.plane import Box, Points

_SHAPE_PIXELS = 85  # the side of a square with the area of an editor's default box, 120 by 60
_LETTER_PIXELS = 12  # the height of a stroke of handwriting that is as legible as an editor's default font
_SKETCH_PIXELS = 600  # across a page that has neither
_LEAST_PIXEL = 1e-30  # so that no coordinate overflows beside ink that is all but a dot
_MARGIN = 20
_NEAR_BLACK = 48  # of 255 in each channel


def describe(symbols: Iterable[Symbol], strokes: Iterable[PageStroke]) -> Diagram:
    """For a page, as a snapshot has it."""
    return _describe(list(symbols), {stroke.id: _as_points(stroke) for stroke in strokes}, {})


def describe_drawing(symbols: Iterable[Symbol], drawing: Drawing) -> Diagram:
    """For a page of a file, which may have colours."""
    ink = {index: stroke.xy @ np.array([1, 1j]) for index, stroke in enumerate(drawing.strokes)}
    return _describe(list(symbols), ink, _colours(drawing.styles or ()))


def _describe(symbols: Sequence[Symbol], ink: Mapping[int, Points], colours: Mapping[int, str]) -> Diagram:
    corners = [complex(*symbol.bbox[at : at + 2]) for symbol in symbols for at in (0, 2)]
    extent = Box.around_lines([*ink.values(), np.array(corners)]) if corners or ink else Box(0, 0)
    pixel = _pixel(symbols, ink, extent)
    diagram = Diagram([], [], [], [], extent.low - _MARGIN * pixel * (1 + 1j), pixel)

    def place(x: float, y: float) -> complex:
        return (complex(x, y) - diagram.origin) / pixel

    def trace(stroke: int, first: int, last: int) -> Trace:
        return Trace((ink[stroke][first : last + 1] - diagram.origin) / pixel, colours.get(stroke))

    for symbol in symbols:
        held = [trace(*part) for part in _parts(symbol, ink)]
        box, name = Box(place(*symbol.bbox[:2]), place(*symbol.bbox[2:])), str(symbol.id)
        geometry = symbol.geometry
        if symbol.label == TEXT:
            diagram.texts.append(Text(symbol, name, held, box, _sure_words(symbol)))
        elif symbol.label in CONNECTORS:
            diagram.connectors.append(connector := Connector(symbol, name, held))
            connector.heads = (geometry and geometry.heads) or int(symbol.label == "arrow")
            if geometry:
                connector.route, connector.is_curved = route_of(geometry, place, pixel)
                connector.drawn_barbs = [line.tolist() for line in figure_of(geometry, place)[1:]]
                connector.is_dashed = bool(geometry.dashed)
        else:
            diagram.nodes.append(node := Node(symbol, name, held, box))
            if geometry:
                node.form = form_of(geometry, place, pixel)
                node.figure = [] if node.form else figure_of(geometry, place)
            node.box = Box.around_lines(node.outline())
    diagram.marks = [trace(*part) for part in _loose_parts(symbols, ink)]
    _bind_connectors(diagram)
    _give_out_texts(diagram)
    _give_out_marks(diagram)
    return diagram


def _as_points(stroke: PageStroke) -> Points:
    width = len(stroke.points[0])
    values = np.fromiter(chain.from_iterable(stroke.points), float, width * len(stroke.points))
    points: Points = values[::width] + 1j * values[1::width]
    return points


def _colours(styles: Sequence[Style]) -> dict[int, str]:
    """Black is left to the editor. So is white on a page with no black, since that was dark paper."""
    channels = {style.colour: bytes.fromhex(style.colour[1:]) for style in styles}
    dark = {colour for colour, values in channels.items() if max(values) < _NEAR_BLACK}
    plain = dark or {colour for colour, values in channels.items() if min(values) > 255 - _NEAR_BLACK}
    return {index: style.colour for index, style in enumerate(styles) if style.colour not in plain}


def _pixel(symbols: Sequence[Symbol], ink: Mapping[int, Points], extent: Box) -> float:
    """The length on the page that a screen should show as one pixel."""
    sides, heights = [], []
    for symbol in symbols:
        left, top, right, bottom = symbol.bbox
        if symbol.label == TEXT:
            heights += [float(np.ptp(ink[stroke].imag)) for stroke in symbol.strokes if stroke in ink]
        elif symbol.label not in CONNECTORS:
            sides.append(math.sqrt(right - left) * math.sqrt(bottom - top))
    usual = (sides, _SHAPE_PIXELS), (heights, _LETTER_PIXELS)
    guesses = [guess for sizes, pixels in usual if sizes and (guess := median(sizes) / pixels)]
    pixel = geometric_mean(guesses) if guesses else abs(extent.size) / _SKETCH_PIXELS or 1
    return max(pixel, _LEAST_PIXEL)


def _sure_words(symbol: Symbol) -> str | None:
    is_sure = symbol.is_typed or (symbol.text_confidence or 0) >= SURE_TEXT
    return symbol.text if is_sure and symbol.text and not symbol.text.isspace() else None


def _parts(symbol: Symbol, ink: Mapping[int, Points]) -> list[tuple[int, int, int]]:
    """Of the ink that is still there: a committed symbol outlives its strokes."""
    if symbol.parts:
        return [part for part in symbol.parts if part[0] in ink]
    return [(stroke, 0, len(ink[stroke]) - 1) for stroke in symbol.strokes if stroke in ink]


def _loose_parts(symbols: Iterable[Symbol], ink: Mapping[int, Points]) -> Iterator[tuple[int, int, int]]:
    held: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
    for symbol in symbols:
        for stroke, first, last in _parts(symbol, ink):
            held[stroke].append((first, last))
    for stroke, points in ink.items():
        if stroke not in held:
            yield stroke, 0, len(points) - 1
            continue
        reached = 0
        for first, last in [*sorted(held[stroke]), (len(points) - 1, 0)]:
            if first > reached:
                yield stroke, reached, first
            reached = max(reached, last)


def _bind_connectors(diagram: Diagram) -> None:
    """Text at which a connector ends becomes a node. A link to a symbol that has gone leaves a loose end."""
    named = {end for each in diagram.connectors for end in (each.symbol.source, each.symbol.target)}
    diagram.nodes += [text.as_node() for text in diagram.texts if text.symbol.id in named]
    diagram.texts = [text for text in diagram.texts if text.symbol.id not in named]
    nodes: dict[int | None, Node] = {node.symbol.id: node for node in diagram.nodes}
    for connector in diagram.connectors:
        connector.ends = [nodes.get(connector.symbol.source), nodes.get(connector.symbol.target)]


def _give_out_texts(diagram: Diagram) -> None:
    owners: dict[int | None, list[Text]] = {owner.symbol.id: owner.texts for owner in diagram.owners()}
    texts, diagram.texts = diagram.texts, []
    for text in texts:
        owners.get(text.symbol.parent, diagram.texts).append(text)


def _give_out_marks(diagram: Diagram) -> None:
    """Each to the smallest shape whose box holds it, so that it moves with that shape."""
    shapes = sorted((node for node in diagram.nodes if not node.is_text), key=lambda node: abs(node.box.size))
    marks, diagram.marks = diagram.marks, []
    boxes = [box_of([mark]) for mark in marks]
    for mark, box, near in zip(marks, boxes, touching(boxes, [shape.box for shape in shapes]), strict=True):
        owners = (shapes[index].marks for index in near if shapes[index].box.holds(box))
        next(owners, diagram.marks).append(mark)
