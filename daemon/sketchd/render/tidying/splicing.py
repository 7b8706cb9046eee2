"""Complete an arrow that was drawn leg by leg, and whose first legs were read as lines, or as nothing."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sketchd.render.diagram import Connector, Diagram, Node, Trace
from sketchd.render.neighbours import around, touching
from sketchd.render.plane import length, nearest_on, simplified

_MOST_PIECES = 3
_MOST_VERTICES = 5  # of a stroke that may be legs, once it is simplified
_MOST_WINDING = 2.5  # its length over the distance between its ends

# In pixels.
_TOUCH = 16  # between tips that were meant to meet, or a tip and its shape
_WOBBLE = 3
_LEAST_LEG = 20


class _Piece(NamedTuple):
    """A line or a loose stroke, in one of its two directions."""

    part: Connector | Trace
    route: list[complex]
    source: Node | None  # at its start
    gap: float  # from its end to any shape there


def splice(diagram: Diagram) -> None:
    """Only pieces that lead all the way back to a shape are taken."""
    arrows = [each for each in diagram.connectors if each.route and each.heads == 1 and each.ends[1]]
    if not (arrows := [arrow for arrow in arrows if _tail_gap(arrow) > _WOBBLE]):
        return
    pieces = [*_lines(diagram), *_strokes(diagram)]
    starts = [arrow.tip(0) for arrow in arrows] + [piece.route[0] for piece in pieces]
    near = touching(around(starts, _TOUCH), around([piece.route[-1] for piece in pieces], 0))
    taken: set[int] = set()  # the identities of parts
    for first, arrow in enumerate(arrows):
        chain: list[_Piece] = []
        at, gap = first, _tail_gap(arrow)
        while len(chain) < _MOST_PIECES and not (chain and chain[-1].source):
            meeting = [
                (apart, index)
                for index in near[at]
                if (apart := abs(pieces[index].route[-1] - starts[at])) < min(_TOUCH, gap, pieces[index].gap)
                and id(pieces[index].part) not in taken
                and all(pieces[index].part is not piece.part for piece in chain)
            ]
            if not meeting:
                break
            chain.append(pieces[index := min(meeting)[1]])
            at, gap = len(arrows) + index, _TOUCH
        if chain and chain[-1].source:
            _prepend(arrow, chain)
            taken.update(id(piece.part) for piece in chain)
    diagram.connectors = [connector for connector in diagram.connectors if id(connector) not in taken]
    diagram.marks = [mark for mark in diagram.marks if id(mark) not in taken]


def _tail_gap(arrow: Connector) -> float:
    """A short arrow's tail is near its own target, and may have been linked to that."""
    return np.inf if arrow.ends[0] is arrow.ends[1] else arrow.gap(0)


def _lines(diagram: Diagram) -> Iterator[_Piece]:
    for line in diagram.connectors:
        if line.route and not line.heads and not line.is_dashed:
            gaps = [line.gap(side) for side in (0, 1)]
            for side in 0, 1:
                source = line.ends[side] if gaps[side] <= _TOUCH else None
                yield _Piece(line, line.shaft()[:: -1 if side else 1], source, gaps[1 - side])


def _strokes(diagram: Diagram) -> Iterator[_Piece]:
    legs = []
    for mark in diagram.marks:
        if (span := abs(mark.points[-1] - mark.points[0])) > _LEAST_LEG:
            route = simplified(mark.points, _WOBBLE)
            if len(route) <= _MOST_VERTICES and length(route) < _MOST_WINDING * span:
                legs.append((mark, route))
    shapes = [node for node in diagram.nodes if not node.is_text]
    tips = [route[-side] for _, route in legs for side in (0, 1)]
    nearest = []
    for tip, near in zip(tips, touching(around(tips, _TOUCH), [shape.box for shape in shapes]), strict=True):
        gaps = [(abs(nearest_on(shapes[index].outline(), tip) - tip), index) for index in near]
        gap, index = min(gaps, default=(np.inf, 0))
        nearest.append((gap, shapes[index] if gap <= _TOUCH else None))
    for number, (mark, route) in enumerate(legs):
        for side in 0, 1:
            source, gap = nearest[2 * number + side][1], nearest[2 * number + 1 - side][0]
            yield _Piece(mark, route[:: -1 if side else 1], source, gap)


def _prepend(arrow: Connector, chain: list[_Piece]) -> None:
    route = arrow.shaft()
    for part, legs, _, _ in chain:
        route = [*legs[:-1], (legs[-1] + route[0]) / 2, *route[1:]]
        if isinstance(part, Connector):
            arrow.texts += part.texts
    arrow.route, arrow.is_curved = simplified(np.array(route), _WOBBLE / 3), False
    arrow.ends[0] = chain[-1].source
