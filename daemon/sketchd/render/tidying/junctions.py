"""Find where a connector ends on another one, and what that says about its ends and its direction."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from sketchd.render.diagram import Connector, Diagram
from sketchd.render.neighbours import touching
from sketchd.render.plane import Box, foot_on

_TOUCH = 12  # pixels between a tip and a shaft that it was meant to meet
_MOST_GAP = 40  # likewise, if the links already say that both lead to the same shape
_NEARER = 0.75  # a tip is on a shaft if its gap to that is under this share of its gap to its shape
_MOST_STEPS = 4  # of connectors between a tip and its shape, which bounds the cost


class Junction(NamedTuple):
    """One end of a connector lies on its host, and shares the host's way to a shape."""

    connector: Connector
    side: int
    host: Connector
    host_side: int  # at which that shape is


def find_junctions(diagram: Diagram, *, in_place: bool) -> list[Junction]:
    """Each comes after those of its host. Connectors get the ends and the heads that they share."""
    waiting = list(_contacts(diagram))
    undecided = {(connector, side) for connector, side, _ in waiting}
    junctions = []
    for _ in range(_MOST_STEPS):
        decided = []
        for connector, side, host in waiting:
            host_side = _way_on(connector, side, host, undecided)
            if (connector, side) in undecided and host_side is not None:
                connector.ends[side] = host.ends[host_side]
                undecided.remove((connector, side))
                decided.append(Junction(connector, side, host, host_side))
        junctions += decided
    return junctions if in_place else _with_merging_lines_as_arrows(junctions)


def _contacts(diagram: Diagram) -> Iterator[tuple[Connector, int, Connector]]:
    """Each tip that is on other connectors, with each of those, nearest first."""
    routed = [connector for connector in diagram.connectors if connector.route]
    if not any(any(connector.ends) for connector in routed):
        return
    legs = [(connector, leg) for connector in routed for leg in pairwise(connector.route)]
    tips = [(connector, side, connector.gap(side)) for connector in routed for side in (0, 1)]
    tips = [tip for tip in tips if tip[2] > _TOUCH / 2]
    probes = [Box(each.tip(side), each.tip(side)).padded(min(gap, _MOST_GAP)) for each, side, gap in tips]
    found = touching(probes, [Box.around(leg) for _, leg in legs])
    for (connector, side, shape_gap), near in zip(tips, found, strict=True):
        tip, shape = connector.tip(side), connector.ends[side]
        gaps = sorted((foot_on(legs[index][1], tip).gap, index) for index in near)
        for gap, index in gaps:
            host = legs[index][0]
            is_shared = shape is not None and shape in host.ends
            reach = _MOST_GAP if is_shared else _TOUCH
            # Two connectors that stop side by side, short of one shape, do not meet.
            to_tips = [
                abs(host.tip(end) - tip)
                for end, node in enumerate(host.ends)
                if node and (node is shape or not is_shared)
            ]
            if host is not connector and gap < min(reach, _NEARER * min([shape_gap, *to_tips])):
                yield connector, side, host


def _way_on(
    connector: Connector, side: int, host: Connector, undecided: set[tuple[Connector, int]]
) -> int | None:
    """The side of the host to which a tip leads, if that is known."""
    known = [end for end in (0, 1) if host.ends[end] and (host, end) not in undecided]
    if host.heads == 1:
        # A line with no head flows into the arrow, whichever way it was drawn: a branch would need a head.
        ways = [side if connector.heads else 1]
        if not connector.heads and not connector.ends[1 - side]:
            return None
    elif connector.heads == 1 and side == 0 and not host.heads and len(known) == 1:
        ways = known  # an arrow branches from a line that comes from a shape
    else:
        ways = [end for end in known if host.ends[end] is connector.ends[side]]
    return next((end for end in ways if end in known), None)


def _with_merging_lines_as_arrows(junctions: list[Junction]) -> list[Junction]:
    turned = set()
    for connector, side, host, _ in junctions:
        if host.heads == 1 and not connector.heads:
            connector.heads = 1
            if side == 0:
                connector.reverse()
                turned.add(connector)
    return [
        Junction(connector, side ^ (connector in turned), host, host_side ^ (host in turned))
        for connector, side, host, host_side in junctions
    ]
