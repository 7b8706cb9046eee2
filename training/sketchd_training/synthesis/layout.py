"""Where the boxes of a synthetic diagram lie, and the routes of the connectors between them."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.random import Generator

from sketchd.features.arrays import Points
from sketchd_training.synthesis.connectors import s_bend
from sketchd_training.synthesis.curves import Outline, any_heading, bounds, bow, evenly

Routing = Literal["square", "free", "tree"]  # level and upright; at any angle; or fanning out downwards

_SIDES = (1, 1j, -1, -1j)
_TRIES = 12
_SHORTEST = 1.1  # of connectors in real notes


@dataclass(eq=False)
class Node:
    outline: Outline  # about 0
    centre: complex = 0
    used: list[complex] = field(default_factory=list)  # the sides that have a connector

    def __post_init__(self) -> None:
        self._points = np.concatenate([evenly(curve, 60) for curve in self.outline])
        self.extent = bounds(self.outline)[1]

    def port(self, side: complex) -> complex:
        """Where a ray from the centre leaves the outline."""
        turned = self._points / side
        return complex(self.centre + side * turned.real[(turned.real - 4 * np.abs(turned.imag)).argmax()])

    def has_used(self, side: complex) -> bool:
        return any(abs(side - other) < 0.3 for other in self.used)

    def covers(self, points: Points, margin: complex = 0) -> bool:
        offsets, reach = points - self.centre, self.extent / 2 + margin
        return bool(((np.abs(offsets.real) < reach.real) & (np.abs(offsets.imag) < reach.imag)).any())


class Layout:
    """Lengths are in heights of a capital letter."""

    def __init__(
        self, first: Node, routing: Routing, gap: float, curved_share: float, rng: Generator
    ) -> None:
        self.nodes, self._rng = [first], rng
        self._routing, self._gap, self._curved_share = routing, gap, curved_share
        self._routes: Outline = []
        self._flow = 1j if rng.random() < 0.5 else _SIDES[rng.choice([0, 0, 0, 0, 0, 2, 3])]

    def attach(self, node: Node) -> Points | None:
        """Place it beside an earlier one. Returns the route to it, or None if there is no room."""
        rng = self._rng
        for attempt in range(_TRIES):
            is_square = self._routing == "square"
            goes_on = attempt < 2 and rng.random() < (0.75 if is_square else 0.4)
            source = self.nodes[-1] if goes_on else self._any_node()
            if self._routing == "tree" and attempt < _TRIES // 2:  # two children each, level by level
                source = self.nodes[(len(self.nodes) - 1) // 2]
            follows_flow = is_square and self._flow not in source.used and rng.random() < 0.62
            side = self._flow if follows_flow else self._any_side()
            start, leg = source.port(side), max(self._gap * np.exp(rng.normal(0, 0.35)), _SHORTEST)
            route, heading = np.array([start, start + side * leg]), side
            if not is_square:
                route = self._free_route(route[0], route[1])
            elif (side / self._flow).imag and rng.random() < 0.6:
                heading = self._flow
                route = np.append(route, route[-1] + heading * self._gap * rng.uniform(0.5, 2))
            node.centre = 0
            node.centre = route[-1] - node.port(-heading)
            is_crowded = any(
                other.covers(np.array([node.centre]), node.extent / 2 + 0.4 + 0.4j) for other in self.nodes
            )
            if source.has_used(side) or is_crowded or any(node.covers(other) for other in self._routes):
                continue
            if self._claim(route, source, side, node, -heading):
                self.nodes.append(node)
                return route
        return None

    def link(self) -> Points | None:
        """A route between two boxes that are already there, or into the connector that leads to one."""
        rng = self._rng
        for _ in range(_TRIES):
            source, target = self.nodes[-1] if rng.random() < 0.5 else self._any_node(), self._any_node()
            leaves, enters = self._any_side(), self._any_side()
            if source is target:
                continue
            if self._routing != "square":
                leaves = (target.centre - source.centre) / abs(target.centre - source.centre)
                enters = -leaves
            if source.has_used(leaves) or target.has_used(enters):
                continue
            start, end = source.port(leaves), target.port(enters)
            can_merge = (
                self._routing == "square" and -self._flow in target.used and (enters / self._flow).imag
            )
            if can_merge and rng.random() < 0.3:
                end = target.port(-self._flow) - self._flow * self._gap * 0.4
            route = self._route(start, leaves, end, enters)
            if route is not None and self._claim(route, source, leaves, target, enters):
                return route
        return None

    def _route(self, start: complex, leaves: complex, end: complex, enters: complex) -> Points | None:
        rng = self._rng
        if self._routing != "square":
            return self._free_route(start, end) if abs(end - start) > _SHORTEST else None
        span, facing = (end - start) / leaves, enters / leaves  # as if it left along x
        clear = self._gap * rng.uniform(0.5, 2)
        if facing == 1:
            out = max(span.real, 0) + clear
            bends = [out, out + 1j * span.imag]
        elif facing == -1:
            if span.real < 2:
                return None
            bends = [span.real / 2, span.real / 2 + 1j * span.imag] if abs(span.imag) > 1 else []
        elif span.real > 1 and span.imag * facing.imag < -1:
            bends = [span.real]
        else:
            around = span + facing * clear
            bends = [clear / 2, clear / 2 + 1j * around.imag, around]
        route: Points = start + leaves * np.array([0, *bends, span])
        return route if np.abs(np.diff(route)).min() > 0.7 else None

    def _free_route(self, start: complex, end: complex) -> Points:
        rng = self._rng
        if abs(end - start) < 2.5 or rng.random() >= self._curved_share:
            return np.array([start, end])
        if rng.random() < 0.3:
            return start + (end - start) * s_bend(rng)
        if rng.random() < 0.15:
            corner = start + (end - start) * (rng.uniform(0.3, 0.7) + rng.choice([0.3j, -0.3j]))
            return np.array([start, corner, end])
        return bow(start, end, rng.normal(0, 0.22))

    def _claim(self, route: Points, source: Node, leaves: complex, target: Node, enters: complex) -> bool:
        """Keep the route, unless it passes through a box or runs along another route."""
        points = evenly(route, 50)
        if any((np.abs(points[:, None] - other).min(axis=1) < 0.4).mean() > 0.25 for other in self._routes):
            return False
        for node in (*self.nodes, target):
            if node.covers(points, -0.2 * node.extent if node in (source, target) else 0.2 + 0.2j):
                return False
        source.used.append(leaves)
        target.used.append(enters)
        self._routes.append(points)
        return True

    def _any_node(self) -> Node:
        return self.nodes[self._rng.integers(len(self.nodes))]

    def _any_side(self) -> complex:
        rng = self._rng
        if self._routing == "tree":
            return complex(1j * np.exp(1j * rng.choice([-1, -1, 0, 1, 1]) * rng.uniform(0.35, 0.95)))
        return _SIDES[rng.integers(4)] if self._routing == "square" else any_heading(rng, 0.3)
