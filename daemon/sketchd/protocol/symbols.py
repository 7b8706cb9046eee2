"""A recognised symbol, as every interface gives it."""

import msgspec

from sketchd.protocol.values import Point


class Alternative(msgspec.Struct, frozen=True):
    label: str
    confidence: float


class Geometry(msgspec.Struct, frozen=True, omit_defaults=True):
    """A symbol's clean outline, in the page's coordinates. docs/shapes.md gives the keys of each kind."""

    kind: str
    path: str  # SVG path data
    vertices: tuple[Point, ...] | None = None
    centre: Point | None = None
    axes: tuple[float, float] | None = None  # half the width and half the height, before turning
    angle: float | None = None  # degrees, clockwise on the page
    tail: Point | None = None
    head: Point | None = None
    cap: float | None = None  # half the height of a cylinder's lid
    heads: int | None = None  # of an arrow: 1, or 2 if there is one at its tail too
    dashed: bool | None = None


class Symbol(msgspec.Struct, frozen=True, omit_defaults=True):
    """A recognised symbol. `parts` is set if it holds only part of some stroke."""

    id: int
    label: str
    confidence: float
    strokes: tuple[int, ...]
    bbox: tuple[float, float, float, float]  # xmin, ymin, xmax, ymax
    alternatives: tuple[Alternative, ...]
    parts: tuple[tuple[int, int, int], ...] | None = None  # stroke, first point, last point
    geometry: Geometry | None = None
    source: int | None = None  # the ids of the symbols at a connector's tail and head
    target: int | None = None
    parent: int | None = None  # of the shape that text is in, or the connector that it labels
    corrected: bool | None = None  # true if a request gave it this label
    text: str | None = None  # what handwriting says
    text_confidence: float | None = None  # of a transcript. Text that was typed has none

    @property
    def links(self) -> dict[str, int]:
        """Those of the three that it has."""
        links = {"source": self.source, "target": self.target, "parent": self.parent}
        return {role: named for role, named in links.items() if named is not None}

    @property
    def is_typed(self) -> bool:
        return self.text is not None and self.text_confidence is None
