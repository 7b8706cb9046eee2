"""Redraw connectors where they were drawn. In someone's notes, the place and slope of a line may matter."""

import cmath
from collections.abc import Sequence

import numpy as np

from sketchd.render.diagram import Connector, Diagram
from sketchd.render.plane import foot_on
from sketchd.render.tidying.junctions import Junction
from sketchd.render.tidying.routing import extend_to, shapes_to_reach
from sketchd.render.tidying.squaring import straighten

_MOST_SHIFT = 7  # pixels that a connector may move sideways, which is about half the height of a letter


def retrace(diagram: Diagram, junctions: Sequence[Junction]) -> None:
    for connector, shapes in shapes_to_reach(diagram, junctions).items():
        drawn, was_curved = _unsnapped_route(connector), connector.is_curved
        straighten(connector, is_joined=connector.shapes_joined == 2)
        if max(foot_on(connector.route, point).gap for point in drawn) > _MOST_SHIFT:
            connector.route, connector.is_curved = drawn, was_curved
        connector.drawn_barbs = []
        for side, shape in enumerate(shapes):
            if shape:
                extend_to(connector, side, shape.outline())
    for connector, side, host, _ in junctions:
        extend_to(connector, side, [np.array(host.shaft())])


def _unsnapped_route(connector: Connector) -> list[complex]:
    """Snapping turns a line by a few degrees, which moves the ends of a long one far from its ink."""
    if connector.symbol.label != "line" or not connector.ink:
        return list(connector.route)
    points = np.concatenate([trace.points for trace in connector.ink])
    middle = complex(points.mean())
    main_axis = cmath.rect(1, cmath.phase(((points - middle) ** 2).sum()) / 2)
    return [middle + ((tip - middle) / main_axis).real * main_axis for tip in connector.route]
