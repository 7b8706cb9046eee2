"""Diagrams as the pages of a draw.io file."""

import base64
import cmath
import math
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from xml.etree import ElementTree

from sketchd.render.diagram import Connector, Diagram, Node, Text, Trace, box_of
from sketchd.render.forms import Form, form_of_box
from sketchd.render.plane import Box, foot_on, length, thinned
from sketchd.render.typesetting import Setting, label_of, setting_of

Element = ElementTree.Element
_Style = dict[str, object]

_LAYER = "1"
_INK_STEP = 1.5  # pixels
_PEN = 1.5
_EMPTY_BLOCK = b"\0\0\0\xff\xff"  # of a deflate stream
_STYLES: dict[str, _Style] = {
    "rectangle": {"rounded": 0},
    "ellipse": {"shape": "ellipse", "perimeter": "ellipsePerimeter"},
    "diamond": {"shape": "rhombus", "perimeter": "rhombusPerimeter"},
    "stadium": {"rounded": 1, "arcSize": 50},
    "cylinder": {"shape": "cylinder3", "boundedLbl": 1, "backgroundOutline": 1},
    "triangle": {"shape": "triangle", "perimeter": "trianglePerimeter"},
    "parallelogram": {"shape": "parallelogram", "perimeter": "parallelogramPerimeter", "fixedSize": 1},
    "trapezoid": {"shape": "trapezoid", "perimeter": "trapezoidPerimeter", "fixedSize": 1},
    "hexagon": {"shape": "hexagon", "perimeter": "hexagonPerimeter2", "fixedSize": 1},
}
_DIRECTIONS = None, "south", "west", "north"  # by quarter turns, which unlike a rotation leave a label level
_UNSEEN: _Style = {"strokeColor": "none"}


def write(diagram: Diagram) -> str:
    return write_pages([diagram])


def write_pages(diagrams: Iterable[Diagram]) -> str:
    file = Element("mxfile", host="sketchd")
    for number, diagram in enumerate(diagrams, 1):
        page = ElementTree.SubElement(file, "diagram", id=f"page-{number}", name=f"Page {number}")
        root = ElementTree.SubElement(ElementTree.SubElement(page, "mxGraphModel", page="0"), "root")
        root.extend([Element("mxCell", id="0"), Element("mxCell", id=_LAYER, parent="0"), *_cells(diagram)])
    ElementTree.indent(file)
    return ElementTree.tostring(file, encoding="unicode")


def _cells(diagram: Diagram) -> Iterator[Element]:
    """Larger shapes go behind, so that a frame does not take the clicks on what it holds."""
    for node in sorted(diagram.nodes, key=lambda node: -abs(node.box.size)):
        yield from _node_cells(node)
    for connector in diagram.connectors:
        yield from _connector_cells(connector)
    for text in diagram.texts:
        yield from _text_cell(text, _LAYER, 0)
    for index, mark in enumerate(diagram.marks):
        yield _ink_cell(f"ink-{index}", [mark], _LAYER, 0)


def _node_cells(node: Node) -> Iterator[Element]:
    """Its handwriting and other ink are its children, and so move with it."""
    name, box, label = f"symbol-{node.name}", _frame(node).levelled().box, label_of(node)
    if node.form and _frame(node) is node.form:
        style = _form_style(node.form)
    else:
        style = _UNSEEN if node.is_text else {"shape": _stencil(node.traces(), box)}
    yield _vertex(name, _LAYER, box, {"strokeColor": node.colour} | style, label)
    for text in [] if label else node.texts:
        yield from _text_cell(text, name, box.low, suffix="-text" if node.is_text else "")
    if node.marks:
        yield _ink_cell(f"{name}-ink", node.marks, name, box.low)


def _frame(node: Node) -> Form:
    """A form that is flipped and on its side becomes a stencil, since versions disagree on its points."""
    form = node.form
    return form if form and not (form.inset < 0 and form.quarters % 2) else form_of_box(node.box)


def _form_style(form: Form) -> _Style:
    has_inset = form.kind == "cylinder" or "fixedSize" in _STYLES[form.kind]
    return _STYLES[form.kind] | {
        "direction": _DIRECTIONS[form.quarters],
        "anchorPointDirection": 0 if form.quarters else None,  # connectors' places do not turn with that
        "rotation": round(math.degrees(cmath.phase(form.levelled().direction)), 2) or None,
        "size": _number(abs(form.inset)) if has_inset else None,
        "flipH": 1 if form.inset < 0 else None,
    }


def _connector_cells(connector: Connector) -> Iterator[Element]:
    name, route = f"symbol-{connector.name}", connector.route
    if not route:
        if connector.ink:
            yield _ink_cell(name, connector.ink, _LAYER, 0)
        for text in connector.texts:
            yield from _text_cell(text, _LAYER, 0)
        return
    style: _Style = {
        # This style keeps the legs square when a shape is dragged.
        "edgeStyle": "orthogonalEdgeStyle" if connector.is_square and len(route) > 2 else "none",
        "curved": int(connector.is_curved),
        "rounded": 0,
        "dashed": int(connector.is_dashed),
        "startArrow": "classic" if connector.heads == 2 else "none",
        "endArrow": "classic" if connector.heads else "none",
        "strokeColor": connector.colour,
    }
    bindings, geometry = {}, Element("mxGeometry", {"relative": "1", "as": "geometry"})
    for side, (end, role, prefix) in enumerate(
        zip(connector.ends, ("source", "target"), ("exit", "entry"), strict=True)
    ):
        geometry.append(_point(connector.tip(side), f"{role}Point"))
        if end:
            bindings[role], place = f"symbol-{end.name}", _constraint(_frame(end), connector.tip(side))
            style |= {
                f"{prefix}X": round(place.real, 4),
                f"{prefix}Y": round(place.imag, 4),
                f"{prefix}Perimeter": 0,
            }
    if len(route) > 2:
        ElementTree.SubElement(geometry, "Array", {"as": "points"}).extend(map(_point, route[1:-1]))
    if label := label_of(connector):
        _hang(geometry, route, label.centre, label.centre)
    yield _cell(name, _LAYER, geometry, style, label, {"edge": "1"} | bindings)
    for text in [] if label else connector.texts:
        for cell in _text_cell(text, name, 0):
            hung = cell[0].attrib
            _hang(cell[0], route, text.box.centre, complex(float(hung["x"]), float(hung["y"])))
            yield cell


def _constraint(frame: Form, tip: complex) -> complex:
    """Where on a shape a connector is fixed. draw.io rotates and flips that place along with the shape."""
    place = frame.levelled().local(tip)
    return 1 - place.conjugate() if frame.inset < 0 else place


def _hang(geometry: Element, route: Sequence[complex], near: complex, place: complex) -> None:
    """Fix a label to the part of a route that is nearest a point. Its x runs from -1 to 1 along the route."""
    foot = foot_on(route, near)
    share = length([*route[: foot.leg + 1], foot.point]) / (length(route) or 1)
    geometry.attrib |= {"x": f"{2 * share - 1:.4f}", "y": "0", "relative": "1"}
    geometry.append(_point(place - foot.point, "offset"))


def _text_cell(text: Text, parent: str, origin: complex, suffix: str = "") -> Iterator[Element]:
    name = f"symbol-{text.name}{suffix}"
    if setting := setting_of(text):
        yield _vertex(
            name, parent, setting.box.padded(2).moved(-origin), _UNSEEN | _child_style(parent), setting
        )
    elif text.ink:
        yield _ink_cell(name, text.ink, parent, origin)


def _ink_cell(name: str, ink: list[Trace], parent: str, origin: complex) -> Element:
    box = form_of_box(box_of(ink)).box
    style = {"shape": _stencil(ink, box), "aspect": "fixed", "strokeColor": ink[0].colour}
    return _vertex(name, parent, box.moved(-origin), style | _child_style(parent))


def _child_style(parent: str) -> _Style:
    """Dragging a shape by its handwriting drags the shape, and a new arrow binds to the shape."""
    return {} if parent == _LAYER else {"part": 1, "connectable": 0}


def _stencil(ink: Sequence[Trace], box: Box) -> str:
    """A shape of these lines, packed as draw.io packs those of its own freehand tool."""
    steps = []
    colour = ink[0].colour  # the cell's own, which users can change
    for trace in ink:
        if trace.colour != colour:
            steps.append(f'<strokecolor color="{escape((colour := trace.colour) or "default")}"/>')
        first, *rest = (thinned(trace.points, _INK_STEP) - box.low).tolist()
        lines = "".join([f'<line x="{point.real:.1f}" y="{point.imag:.1f}"/>' for point in rest or [first]])
        is_closed = len(rest) > 2 and rest[-1] == first and len(ink) == 1
        ending = "<close/></path><fillstroke/>" if is_closed else "</path><stroke/>"
        steps.append(f'<path><move x="{first.real:.1f}" y="{first.imag:.1f}"/>{lines}{ending}')
    shape = (
        f'<shape w="{_number(box.size.real)}" h="{_number(box.size.imag)}" strokewidth="inherit"><foreground>'
        f'<linecap cap="round"/><linejoin join="round"/>{"".join(steps)}</foreground></shape>'
    )
    packed = zlib.compress(shape.encode(), level=1, wbits=-zlib.MAX_WBITS)
    while len(packed) % 3:  # base64 would end in "=", at which maxGraph cuts a style's value short
        packed = _EMPTY_BLOCK + packed
    return f"stencil({base64.b64encode(packed).decode()})"


def _vertex(name: str, parent: str, box: Box, style: _Style, label: Setting | None = None) -> Element:
    numbers = {"x": box.low.real, "y": box.low.imag, "width": box.size.real, "height": box.size.imag}
    geometry = Element(
        "mxGeometry", {key: _number(value) for key, value in numbers.items()} | {"as": "geometry"}
    )
    return _cell(
        name, parent, geometry, style | {"fillColor": "none", "whiteSpace": "wrap"}, label, {"vertex": "1"}
    )


def _cell(
    name: str, parent: str, geometry: Element, style: _Style, label: Setting | None, more: Mapping[str, str]
) -> Element:
    """With `html=0`, draw.io shows a label as the text that it is."""
    style = style | {"strokeWidth": _PEN, "html": 0}
    if label:
        style |= {"fontSize": label.size, "fontColor": label.colour}
    listed = "".join(f"{key}={value};" for key, value in style.items() if value is not None)
    cell = Element(
        "mxCell",
        {"id": name, "value": label.words if label else "", "style": listed, "parent": parent, **more},
    )
    cell.append(geometry)
    return cell


def _point(point: complex, role: str | None = None) -> Element:
    return Element(
        "mxPoint", {"x": _number(point.real), "y": _number(point.imag)} | ({"as": role} if role else {})
    )


def _number(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")
