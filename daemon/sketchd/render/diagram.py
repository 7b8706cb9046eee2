"""The one description of a diagram, which is tidied in place and from which every format is written.

Lengths are in pixels: the page is scaled so that its shapes and writing have their usual sizes on a screen.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from sketchd.ink.drawing import TEXT
from sketchd.protocol import Symbol
from sketchd.render.forms import Form, form_of_box
from sketchd.render.plane import Box, Points, along_bezier, heading, nearest_on, smooth_pieces

JUNCTION = "junction"  # the label of the dot at which wires meet

_BARB = complex(-10, 4.5)  # from the tip of an arrow that points to the right
_TEXT_MARGIN = 4


class Trace(NamedTuple):
    """A stroke, or part of one."""

    points: Points
    colour: str | None = None  # None for the editor's own, which suits a light or a dark theme


@dataclass(eq=False, slots=True)
class Part:
    """What a symbol has become."""

    symbol: Symbol
    name: str  # the symbol's id, with a suffix where one symbol has become several parts
    ink: list[Trace]

    @property
    def colour(self) -> str | None:
        return self.ink[0].colour if self.ink else None


@dataclass(eq=False, slots=True)
class Text(Part):
    box: Box
    words: str | None  # which take the place of its ink

    def move(self, shift: complex) -> None:
        self.box, self.ink = self.box.moved(shift), moved(self.ink, shift)

    def as_node(self) -> "Node":
        """For a connector to end at."""
        return Node(self.symbol, self.name, [], self.box.padded(_TEXT_MARGIN), texts=[self])


@dataclass(eq=False, slots=True)
class Node(Part):
    """A shape, or text at which a connector ends. It is drawn as its form, else its figure, else its ink."""

    box: Box  # around what is drawn
    form: Form | None = None
    figure: list[Points] = field(default_factory=list)  # a clean outline that is no form, such as a star's
    texts: list[Text] = field(default_factory=list)
    marks: list[Trace] = field(default_factory=list)  # ink inside it that is in no symbol

    @property
    def is_text(self) -> bool:
        """It has no outline of its own, and `texts` holds the text."""
        return self.symbol.label == TEXT

    @property
    def frame(self) -> Form:
        """What an editor shows handles on."""
        return self.form or form_of_box(self.box)

    def traces(self) -> list[Trace]:
        """Its outline. That is its box if it has neither geometry nor ink."""
        if self.ink and not self.form and not self.figure:
            return self.ink
        return [Trace(line, self.colour) for line in self.figure or self.frame.lines()]

    def outline(self) -> list[Points]:
        return [trace.points for trace in self.traces()]


@dataclass(eq=False, slots=True)
class Connector(Part):
    # From its tail to its head. It is empty if there is only ink to show.
    route: list[complex] = field(default_factory=list)
    is_curved: bool = False  # it runs smoothly through the route's vertices
    heads: int = 0  # the first is at the route's end
    drawn_barbs: list[list[complex]] = field(default_factory=list)  # until it is tidied
    is_dashed: bool = False
    ends: list[Node | None] = field(default_factory=lambda: [None, None])  # its source and its target
    texts: list[Text] = field(default_factory=list)

    @property
    def is_square(self) -> bool:
        """Whether each leg is level or upright."""
        legs = np.diff(self.route)
        return not self.is_curved and bool((np.minimum(abs(legs.real), abs(legs.imag)) < 0.01).all())

    @property
    def shapes_joined(self) -> int:
        """How many of its two ends are at a shape, and not loose or at text."""
        return sum(bool(end and not end.is_text) for end in self.ends)

    def tip(self, side: int) -> complex:
        """Side 0 is its tail, and side 1 is its head."""
        return self.route[-side]

    def gap(self, side: int) -> float:
        """From that tip to the outline of its node."""
        tip, node = self.tip(side), self.ends[side]
        return abs(nearest_on(node.outline(), tip) - tip) if node else math.inf

    def reverse(self) -> None:
        self.route.reverse()
        self.ends.reverse()

    def shaft(self) -> list[complex]:
        """Its route as a polyline, even if it is curved."""
        if not self.is_curved:
            return self.route
        points = self.route[:1]
        for piece in smooth_pieces(self.route):
            points += along_bezier(points[-1], *piece)
        return points

    def barbs(self) -> list[list[complex]]:
        """An open V for each of its heads: as it was drawn, or else of the one size."""
        if self.drawn_barbs:
            return self.drawn_barbs
        lines = []
        for route in (self.route, self.route[::-1])[: self.heads]:
            tip, direction = route[-1], heading(*route[-2:])
            lines.append([tip + _BARB * direction, tip, tip + _BARB.conjugate() * direction])
        return lines


@dataclass(eq=False, slots=True)
class Diagram:
    nodes: list[Node]
    connectors: list[Connector]
    texts: list[Text]  # that belong to nothing
    marks: list[Trace]  # ink that is in no symbol and in no shape
    origin: complex  # in the page's coordinates
    pixel: float  # in the page's units
    is_tidied: bool = False

    def all_texts(self) -> Iterator[Text]:
        yield from self.texts
        for owner in self.owners():
            yield from owner.texts

    def owners(self) -> list[Node | Connector]:
        return [*self.nodes, *self.connectors]

    def all_marks(self) -> list[Trace]:
        return self.marks + [mark for node in self.nodes for mark in node.marks]

    def on_page(self, points: Points) -> Points:
        return self.origin + self.pixel * points


def moved(ink: list[Trace], shift: complex) -> list[Trace]:
    return [Trace(points + shift, colour) for points, colour in ink]


def box_of(ink: list[Trace]) -> Box:
    return Box.around_lines([trace.points for trace in ink])
