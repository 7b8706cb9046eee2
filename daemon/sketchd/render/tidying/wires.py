"""Turn a circuit's wires into connectors. A model reads them stroke by stroke, with no geometry or links."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec.structs import replace

from sketchd.render.diagram import JUNCTION, Connector, Diagram, Node, Text
from sketchd.render.forms import Form
from sketchd.render.neighbours import around, touching
from sketchd.render.plane import Box, Foot, foot_on, length, nearest_on, simplified

WIRE = "wire"
_MOST_VERTICES = 64  # a stroke with more is a scribble

# In pixels.
_WOBBLE = 1.5
_TOUCH = 12  # between a wire's tip and another wire that it was meant to meet
_GATE_REACH = 18
_TEXT_REACH = 25  # from a loose tip to the name of its signal
_DOT = 5 + 5j

_Tip = tuple[Connector, int]  # and its side


def connect_wires(diagram: Diagram) -> None:
    """Strokes that meet end to end become one connector, and where three meet there is a dot."""
    if not (wires := _take_wires(diagram)):
        return
    _bind_to_shapes(wires, diagram.nodes)
    pieces = list(_cut_at_branches(wires))
    onward: dict[_Tip, _Tip] = {}
    for tips in _meetings(pieces):
        if len(tips) == 2:
            onward |= {tips[0]: tips[1], tips[1]: tips[0]}
        else:
            diagram.nodes.append(_dot(tips))
    wires = list(_spliced(pieces, onward))
    _bind_to_texts(wires, diagram)
    for wire in wires:
        if (
            wire.tip(1).real < wire.tip(0).real
        ):  # so that a graph is laid out from left to right, as circuits are
            wire.reverse()
    diagram.connectors += wires


def _take_wires(diagram: Diagram) -> list[Connector]:
    taken = dict.fromkeys(node for node in diagram.nodes if node.symbol.label == WIRE and node.ink)
    diagram.nodes = [node for node in diagram.nodes if node not in taken]
    for connector in diagram.connectors:
        connector.ends = [None if end in taken else end for end in connector.ends]
    wires = []
    for node in taken:
        diagram.texts += node.texts
        diagram.marks += node.marks
        for index, trace in enumerate(node.ink):
            route = simplified(trace.points, _WOBBLE)
            if abs(route[-1] - route[0]) > _TOUCH and len(route) <= _MOST_VERTICES:
                name = f"{node.name}_{index}" if index else node.name
                wires.append(Connector(node.symbol, name, [trace], route))
            else:
                diagram.marks.append(trace)
    return wires


def _loose_tips(wires: Sequence[Connector]) -> list[_Tip]:
    return [(wire, side) for wire in wires for side in (0, 1) if not wire.ends[side]]


def _near(
    tips: Sequence[_Tip], reach: float, boxes: Sequence[Box]
) -> Iterator[tuple[_Tip, complex, list[int]]]:
    """Each tip, with its place and the boxes within reach."""
    places = [wire.tip(side) for wire, side in tips]
    return zip(tips, places, touching(around(places, reach), boxes), strict=True)


def _bind_to_shapes(wires: Sequence[Connector], shapes: Sequence[Node]) -> None:
    for (wire, side), place, near in _near(_loose_tips(wires), _GATE_REACH, [shape.box for shape in shapes]):
        gaps = [(abs(nearest_on(shapes[index].outline(), place) - place), index) for index in near]
        if gaps and min(gaps)[0] <= _GATE_REACH:
            wire.ends[side] = shapes[min(gaps)[1]]
    for wire in wires:
        if wire.ends[0] and wire.ends[0] is wire.ends[1] and length(wire.route) < 2 * _GATE_REACH:
            wire.ends[wire.gap(1) > wire.gap(0)] = None  # a stub, which is near its gate all along


def _cut_at_branches(wires: Sequence[Connector]) -> Iterator[Connector]:
    """Cut each wire where another ends on it, so that wires meet only at their tips."""
    legs = [(wire, leg) for wire in wires for leg in pairwise(wire.route)]
    cuts: defaultdict[Connector, list[Foot]] = defaultdict(list)
    for (wire, _), place, near in _near(_loose_tips(wires), _TOUCH, [Box.around(leg) for _, leg in legs]):
        gaps = [(foot_on(legs[index][1], place).gap, index) for index in near if legs[index][0] is not wire]
        if gaps and min(gaps)[0] <= _TOUCH:
            host = legs[min(gaps)[1]][0]
            cuts[host].append(foot_on(host.route, place))
    for wire in wires:
        route, end = wire.route, wire.ends[1]
        in_order = sorted(cuts[wire], key=lambda foot: (foot.leg, abs(foot.point - route[foot.leg])))
        for number, foot in enumerate(reversed(in_order)):
            if min(abs(foot.point - wire.tip(side)) for side in (0, 1)) > _TOUCH:
                rest = [foot.point, *wire.route[foot.leg + 1 :]]
                yield Connector(wire.symbol, f"{wire.name}_cut{number}", wire.ink, rest, ends=[None, end])
                wire.route, end = [*wire.route[: foot.leg + 1], foot.point], None
        wire.ends[1] = end
        yield wire


def _meetings(wires: Sequence[Connector]) -> Iterator[list[_Tip]]:
    """The loose tips that are together, for each place where some are."""
    tips = _loose_tips(wires)
    places = [wire.tip(side) for wire, side in tips]
    near = [found for _, _, found in _near(tips, _TOUCH, around(places, 0))]
    seen: set[int] = set()
    for first in range(len(tips)):
        group = [] if first in seen else [first]
        seen.add(first)
        for member in group:
            group += (unseen := [other for other in near[member] if other not in seen])
            seen.update(unseen)
        if len(group) > 1:
            yield [tips[member] for member in group]


def _dot(tips: Sequence[_Tip]) -> Node:
    (first, side), centre = tips[0], sum(wire.tip(side) for wire, side in tips) / len(tips)
    form, name = Form("ellipse", centre, _DOT), f"{first.name}_dot{side}"
    dot = Node(replace(first.symbol, label=JUNCTION), name, [], form.box, form)
    for wire, side in tips:
        wire.ends[side] = dot
    return dot


def _spliced(pieces: Sequence[Connector], onward: dict[_Tip, _Tip]) -> Iterator[Connector]:
    """Each piece that is not yet in a wire grows at both its ends."""
    used: set[Connector] = set()
    for wire in pieces:
        if wire in used:
            continue
        used.add(wire)
        for start in 1, 0:
            tip = wire, start
            while tip in onward and onward[tip][0] not in used:
                piece, side = onward[tip]
                used.add(piece)
                wire.route += piece.route[:: -1 if side else 1][1:]
                wire.ends[1], tip = piece.ends[1 - side], (piece, 1 - side)
            wire.reverse()
        yield wire


def _bind_to_texts(wires: Sequence[Connector], diagram: Diagram) -> None:
    texts = diagram.texts
    named: dict[Text, Node] = {}
    for (wire, side), place, near in _near(_loose_tips(wires), _TEXT_REACH, [text.box for text in texts]):
        if near:
            text = min((texts[index] for index in near), key=lambda text: abs(text.box.centre - place))
            wire.ends[side] = named[text] = named.get(text) or text.as_node()
    diagram.texts = [text for text in texts if text not in named]
    diagram.nodes += named.values()
