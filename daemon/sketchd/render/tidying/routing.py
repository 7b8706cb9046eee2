"""Bring each end of a connector onto its shape's outline, and keep level legs level."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from sketchd.render.diagram import Connector, Diagram, Node
from sketchd.render.plane import Points, first_hit, foot_on, heading, nearest_on, simplified
from sketchd.render.tidying.junctions import Junction
from sketchd.render.tidying.squaring import straighten

# These three are shares of half a shape's breadth, from its middle.
_NEAR_MIDDLE = 0.45  # within which a leg was aimed at the middle of a flat side
_NEAR_POINT = 0.7  # or at the point of a diamond or the top of an ellipse
_MOST_ASIDE = 0.85  # at which a leg may meet it
_MOST_SLIDE = 12  # pixels that a leg may be moved sideways, so as not to miss its shape
_MOST_STRETCH = 25  # pixels that a stray line may be lengthened by, to reach its shape
_STRAIGHT = 0.25  # pixels within which a vertex is no corner
_POINTED = frozenset({"diamond", "ellipse"})
_GLANCING = 3  # a leg is not extended by over this many times its tip's gap to the outline,
_LEAST_REACH = 30  # or these pixels


class _Port(NamedTuple):
    """Where a level or upright leg may meet a shape, measured across the leg."""

    least: float
    most: float
    middle: float | None  # if that is what the leg was aimed at
    urgency: float  # to meet the middle. A leg that misses a point, or a small shape's middle, looks worst


def release_far_ends(diagram: Diagram, junctions: Sequence[Junction]) -> None:
    """A link is a guess. A plain line that joins no two things is not stretched far on the strength of it."""
    hosted = _in_junctions(junctions)
    for connector in diagram.connectors:
        if connector.route and not (connector.heads or all(connector.ends) or connector in hosted):
            for side, end in enumerate(connector.ends):
                if end and not end.is_text and connector.gap(side) > _MOST_STRETCH:
                    connector.ends[side] = None


def route(diagram: Diagram, junctions: Sequence[Junction], shifts: Mapping[Node, complex]) -> None:
    """`shifts` tell how far shapes have moved."""
    shapes = shapes_to_reach(diagram, junctions)
    drawn = {connector: list(connector.route) for connector in shapes if connector.texts}
    in_junctions = _in_junctions(junctions)
    for connector in shapes:
        # An arrow or a junction shows a flow even if an end is loose. A plain line may be part of a picture.
        is_flow = connector.heads > 0 or connector in in_junctions
        straighten(connector, is_joined=connector.shapes_joined >= (1 if is_flow else 2))
        connector.drawn_barbs = []
    arrivals = Counter(
        (shape, _arrival(connector, side))
        for connector in shapes
        for side, shape in enumerate(shapes[connector])
    )
    for connector, ends in shapes.items():
        if any(ends):
            _attach(connector, ends, [shifts.get(shape, 0) if shape else 0 for shape in ends], arrivals)
    for junction in junctions:
        _join(junction)
    for connector, before in drawn.items():
        _carry_texts(connector, before)


def shapes_to_reach(diagram: Diagram, junctions: Sequence[Junction]) -> dict[Connector, list[Node | None]]:
    """For both ends of each connector with a route. An end at text or on another connector has none."""
    on_hosts = {(junction.connector, junction.side) for junction in junctions}
    return {
        connector: [
            None if (connector, side) in on_hosts or (end and end.is_text) else end
            for side, end in enumerate(connector.ends)
        ]
        for connector in diagram.connectors
        if connector.route
    }


def _in_junctions(junctions: Sequence[Junction]) -> set[Connector]:
    return {connector for junction in junctions for connector in (junction.connector, junction.host)}


def _arrival(connector: Connector, side: int) -> complex:
    """The direction of the leg at that end, towards its tip. It is exact if the leg is level or upright."""
    direction = heading(connector.route[1 - 3 * side], connector.tip(side))
    return complex(round(direction.real, 6), round(direction.imag, 6))


def _attach(
    connector: Connector,
    ends: Sequence[Node | None],
    shifts: Sequence[complex],
    arrivals: Counter[tuple[Node | None, complex]],
) -> None:
    if connector.is_square:
        ports: list[_Port | None] = [None, None]
        is_joined = connector.shapes_joined == 2
        for side, shape in enumerate(ends):
            direction = _arrival(connector, side)
            # Legs that arrive side by side would lie on one another, and a loose end may point at something.
            is_free = arrivals[shape, direction] == 1 and (is_joined or len(connector.route) > 2)
            if shape:
                ports[side] = _port(shape, connector.tip(side) + shifts[side], direction, is_free)
        _slide_legs(connector, ports, shifts)
    else:
        for side in 0, 1:
            _move_tip(connector, side, connector.tip(side) + shifts[side])
    for side, shape in enumerate(ends):
        if shape:
            _end_on(connector, side, shape.outline())


def _sideways(direction: complex) -> complex:
    """The axis that is square to a level or upright leg."""
    return 1j if abs(direction.real) > abs(direction.imag) else 1


def _port(shape: Node, tip: complex, direction: complex, is_free: bool) -> _Port:
    """Only a leg that `is_free` may slide to the middle."""
    axis = _sideways(direction)
    middle, half = (shape.box.centre / axis).real, (shape.box.size / axis).real / 2
    is_pointed = shape.form is not None and shape.form.kind in _POINTED
    is_aimed = abs((tip / axis).real - middle) <= half * (_NEAR_POINT if is_pointed else _NEAR_MIDDLE)
    # Ink may be a logic gate's, on which the place of a wire matters.
    is_clean = shape.form or shape.figure
    return _Port(
        middle - _MOST_ASIDE * half,
        middle + _MOST_ASIDE * half,
        middle if is_aimed and is_free and is_clean else None,
        is_pointed + 1 / (1 + half),
    )


def _slide_legs(connector: Connector, ports: Sequence[_Port | None], shifts: Sequence[complex]) -> None:
    """Move the first and last legs sideways. A connector of one leg has to suit both its shapes."""
    route = connector.route
    for sides in [(0, 1)] if len(route) == 2 else [(0,), (1,)]:
        axis = _sideways(_arrival(connector, sides[0]))
        place = (connector.tip(sides[0]) / axis).real
        shift = sum((shifts[side] / axis).real for side in sides) / len(sides)
        slide = _best_place(place + shift, [port for side in sides if (port := ports[side])]) - place
        for index in (-2, -1) if sides == (1,) else (0, 1):
            route[index] += slide * axis


def _best_place(place: float, ports: Sequence[_Port]) -> float:
    least = max((port.least for port in ports), default=place)
    most = min((port.most for port in ports), default=place)
    for port in sorted(ports, key=lambda port: -port.urgency):
        if port.middle is not None and least <= port.middle <= most:
            return port.middle
    within = min(max(place, least), most)
    return within if least <= most and abs(within - place) <= _MOST_SLIDE else place


def extend_to(connector: Connector, side: int, outline: Sequence[Points]) -> bool:
    """Lengthen or shorten the leg at that end, if that brings it onto the outline. Returns whether it did."""
    tip, direction = connector.tip(side), _arrival(connector, side)
    reach = max(_GLANCING * abs(nearest_on(outline, tip) - tip), _LEAST_REACH)
    before = connector.route[1 - 3 * side]
    # A curve's legs are short, so several may be inside the shape.
    back = reach if connector.is_curved else min(reach, abs(tip - before))
    hit = first_hit(outline, tip - back * direction, direction)
    if hit is None or abs(hit - tip) > reach:
        return False
    _move_tip(connector, side, hit)
    return True


def _end_on(connector: Connector, side: int, outline: Sequence[Points]) -> None:
    """If the leg at that end would miss the outline, it goes to the nearest place instead."""
    if extend_to(connector, side, outline):
        return
    route, tip, direction = connector.route, connector.tip(side), _arrival(connector, side)
    nearest = nearest_on(outline, tip)
    if connector.is_square and abs((turn := (nearest - tip) / direction).imag) > max(abs(turn.real), 1):
        # It runs past the shape's side, so it takes one more right angle.
        route[-side] = tip + turn.real * direction
        route.insert(side * len(route), nearest)
    else:
        _move_tip(connector, side, nearest)


def _move_tip(connector: Connector, side: int, place: complex) -> None:
    """A curve gives way along its whole length, so that it stays smooth."""
    route, shift = connector.route, place - connector.tip(side)
    if connector.is_curved:
        shares = np.linspace(1 - side, side, len(route)) ** 2
        connector.route = (np.array(route) + shift * shares).tolist()
    else:
        route[-side] = place


def _join(junction: Junction) -> None:
    """End on the host's shaft, and then follow that to the shape, since editors bind only to shapes."""
    connector, side, host, host_side = junction
    way = host.shaft()[:: 1 if host_side else -1]
    _end_on(connector, side, [np.array(way)])
    own = connector.shaft()[:: 1 if side else -1]
    whole = simplified(np.array(own + way[foot_on(way, own[-1]).leg + 1 :]), _STRAIGHT)
    connector.route, connector.is_curved = whole[:: 1 if side else -1], False


def _carry_texts(connector: Connector, before: Sequence[complex]) -> None:
    for text in connector.texts:
        old = foot_on(before, text.box.centre).point
        text.move(foot_on(connector.route, old).point - old)
