"""A diagram as an Excalidraw scene."""

import cmath
import math
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
import numpy as np

from sketchd.render.diagram import Connector, Diagram, Node, Text, Trace
from sketchd.render.forms import Form
from sketchd.render.plane import Box, Points, evenly, heading, stretched
from sketchd.render.typesetting import LINE_HEIGHT, Setting, label_of, setting_of

_Element = dict[str, Any]

_OWN_KINDS = frozenset({"rectangle", "ellipse", "diamond"})  # the shapes that it has, and binds arrows to
_BLACK = "#1e1e1e"  # its default, which its dark theme shows as white
_FONT = 6  # Nunito, which it calls "Normal"
_ROUNDED = {"type": 2}
_PEN = 2
_INK_PEN = 0.5  # it draws freehand strokes about four times as wide as this
_INK_STEP = 1.5  # pixels. It smooths freehand strokes, and so cuts the corners of sparse ones
_MOST_INK_GROWTH = 4  # in the number of a stroke's points
_LEAST_INK_POINTS = 256  # that a stroke may grow to in any case
_MOST_ADDED_POINTS = 500_000  # on a whole page, so that exporting a full one fits in the daemon's memory
_GAP = 1  # between a dragged shape and its arrows. At 0 they would go to its centre


def write(diagram: Diagram) -> str:
    arrows: defaultdict[Node | None, list[_Element]] = defaultdict(list)
    for connector in diagram.connectors:
        for end in dict.fromkeys(connector.ends) if connector.route else ():
            arrows[end].append({"id": _id(connector), "type": "arrow"})
    strokes = len(diagram.all_marks()) + sum(
        len(part.ink) for part in (*diagram.owners(), *diagram.all_texts())
    )
    room = _MOST_ADDED_POINTS // max(strokes, 1)  # for each
    elements: list[_Element] = []
    # Larger shapes go behind, so that an arrow which is drawn later binds to the smaller.
    for node in sorted(diagram.nodes, key=lambda node: -abs(node.box.size)):
        elements += _grouped(_id(node), list(_node_elements(room, node, arrows[node])))
    for connector in diagram.connectors:
        elements += _grouped(_id(connector), list(_connector_elements(room, connector)))
    for text in diagram.texts:
        elements += _grouped(_id(text), list(_text_elements(room, text)))
    elements += _freehand(room, "ink", diagram.marks)
    scene = {"type": "excalidraw", "version": 2, "source": "sketchd", "elements": elements}
    return msgspec.json.encode(scene | {"appState": {"viewBackgroundColor": "#ffffff"}, "files": {}}).decode()


def _id(part: Node | Connector | Text) -> str:
    return f"symbol-{part.name}"


def _grouped(name: str, elements: list[_Element]) -> list[_Element]:
    """A label moves with its container in any case."""
    if sum(not element.get("containerId") for element in elements) > 1:
        for element in elements:
            element["groupIds"] = [f"{name}-group"]
    return elements


def _node_elements(room: int, node: Node, arrows: list[_Element]) -> Iterator[_Element]:
    """Arrows and labels bind to no line, so any other outline is grouped with an unseen rectangle."""
    name, frame, label = _id(node), _frame(node), label_of(node)
    is_own = node.form is not None and node.form.kind in _OWN_KINDS
    yield _element(name, frame.kind, frame.box, node.colour if is_own else "transparent") | {
        "angle": cmath.phase(frame.direction) % math.tau,
        "boundElements": arrows + ([{"id": f"{name}-label", "type": "text"}] if label else []),
        "customData": {"label": node.symbol.label},
    }
    if node.ink and not node.form and not node.figure:
        yield from _freehand(room, f"{name}-outline", node.ink)
    elif not is_own and not node.is_text:
        for index, line in enumerate(node.outline()):
            yield _linear(f"{name}-outline-{index}", "line", line, node.colour)
    if label:
        yield _typed(f"{name}-label", label, name) | {"angle": cmath.phase(frame.direction) % math.tau}
    else:
        for text in node.texts:
            yield from _text_elements(room, text, suffix="-text" if node.is_text else "")
    yield from _freehand(room, f"{name}-ink", node.marks)


def _frame(node: Node) -> Form:
    """What its arrows bind to. It is within 45 degrees of level, since its label turns with it."""
    frame = node.frame
    return frame.levelled()._replace(kind=frame.kind if frame.kind in _OWN_KINDS else "rectangle")


def _connector_elements(room: int, connector: Connector) -> Iterator[_Element]:
    name, route = _id(connector), connector.route
    label = label_of(connector) if route else None
    if route:
        # An elbow arrow keeps its legs square when a shape is dragged.
        is_elbowed = connector.is_square and len(route) > 2 and all(connector.ends)
        yield _linear(name, "arrow", np.array(route), connector.colour) | {
            "strokeStyle": "dashed" if connector.is_dashed else "solid",
            "roundness": _ROUNDED if connector.is_curved else None,
            "elbowed": is_elbowed,
            "startArrowhead": "triangle" if connector.heads == 2 else None,
            "endArrowhead": "triangle" if connector.heads else None,
            "startBinding": _binding(connector.ends[0], route[1], route[0], is_elbowed),
            "endBinding": _binding(connector.ends[1], route[-2], route[-1], is_elbowed),
            "boundElements": [{"id": f"{name}-label", "type": "text"}] if label else [],
        }
    else:
        yield from _freehand(room, name, connector.ink)
    if label:
        yield _typed(f"{name}-label", label, name)
    else:
        for text in connector.texts:
            yield from _text_elements(room, text)


def _binding(node: Node | None, before: complex, tip: complex, is_elbowed: bool) -> _Element | None:
    """`focus` tells how far the last leg aims from the shape's centre: 1 or -1 at its outermost corners."""
    if not node:
        return None
    frame, direction = _frame(node), heading(before, tip)
    corners = (1, 1j) if frame.kind == "diamond" else (1 + 1j, 1 - 1j)
    spokes = [stretched(corner, frame.size / 2) * frame.direction for corner in corners]
    focus = ((frame.centre - tip) / direction).imag / max(abs((spoke / direction).imag) for spoke in spokes)
    binding = {"elementId": _id(node), "focus": round(min(max(focus, -1), 1), 4), "gap": _GAP}
    place = frame.local(tip)
    return binding | {"fixedPoint": [round(place.real, 4), round(place.imag, 4)]} if is_elbowed else binding


def _text_elements(room: int, text: Text, suffix: str = "") -> Iterator[_Element]:
    if setting := setting_of(text):
        yield _typed(_id(text) + suffix, setting, None)
    else:
        yield from _freehand(room, _id(text) + suffix, text.ink)


def _typed(name: str, setting: Setting, container: str | None) -> _Element:
    text = "\n".join(setting.lines)
    return _element(name, "text", setting.box, setting.colour) | {
        "text": text,
        "originalText": setting.words if container else text,
        "fontSize": setting.size,
        "fontFamily": _FONT,
        "lineHeight": LINE_HEIGHT,
        "textAlign": "center",
        "verticalAlign": "middle",
        "containerId": container,
        "autoResize": True,
    }


def _freehand(room: int, name: str, ink: Sequence[Trace]) -> Iterator[_Element]:
    for index, (points, colour) in enumerate(ink):
        steps = math.ceil(np.abs(np.diff(points)).sum() / _INK_STEP)
        most = min(max(_MOST_INK_GROWTH * len(points), _LEAST_INK_POINTS), len(points) + room)
        points = evenly(points, max(1, min(steps, most)))
        yield _linear(f"{name}-{index}", "freedraw", points, colour) | {
            "strokeWidth": _INK_PEN,
            "pressures": _as_json([0.5] * len(points)),
            "simulatePressure": False,
        }


def _linear(name: str, kind: str, line: Points, colour: str | None) -> _Element:
    """Its place is that of its first point, from which the others are measured."""
    start = complex(line[0])
    points = (line - start).view(float).reshape(-1, 2).round(2)
    width, height = np.ptp(points, axis=0).tolist()
    return _element(name, kind, Box(start, start + complex(width, height)), colour) | {
        "points": _as_json(points.tolist())
    }


def _as_json(numbers: list[Any]) -> msgspec.Raw:
    """As Python's lists, a page's points would take ten times the memory."""
    return msgspec.Raw(msgspec.json.encode(numbers))


def _element(name: str, kind: str, box: Box, colour: str | None) -> _Element:
    return {
        "id": name,
        "type": kind,
        "x": round(box.low.real, 2),
        "y": round(box.low.imag, 2),
        "width": round(box.size.real, 2),
        "height": round(box.size.imag, 2),
        "angle": 0,
        "strokeColor": colour or _BLACK,
        "backgroundColor": "transparent",
        "fillStyle": "solid",
        "strokeWidth": _PEN,
        "strokeStyle": "solid",
        "roughness": 0,
        "opacity": 100,
        "roundness": None,
        "groupIds": [],
        "boundElements": [],
        "seed": zlib.crc32(name.encode()) >> 1,
        "version": 1,
        "isDeleted": False,
    }
