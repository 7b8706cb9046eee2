"""Real shapes and doodles from the openly licensed ink, varied by turning, mirroring and stretching."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from sketchd_training.synthesis.curves import (
    Outline,
    any_heading,
    ink_per_diagonal,
    sized,
    spread_between,
    stretched,
)
from sketchd_training.synthesis.open_ink import OpenInk


class _Kind(NamedTuple):
    share: float  # of this label's drawings
    words: str  # the set's names for it
    most_strokes: int
    ink: tuple[float, float]  # in diagonals; with less it is unfinished, and with more it is filled
    aspects: tuple[float, float] = (0.85, 1.2)  # the least and most that it is stretched
    turned_share: float = 0.0
    source: str = "detexify"


_ARROWS = (
    "latex2e:rightarrow latex2e:leftarrow latex2e:uparrow latex2e:downarrow latex2e:longrightarrow "
    "latex2e:longleftarrow latex2e:nearrow latex2e:nwarrow latex2e:searrow latex2e:swarrow "
    "latex2e:leftrightarrow latex2e:longleftrightarrow latex2e:updownarrow amssymb:curvearrowleft "
    "amssymb:curvearrowright stmaryrd:rightarrowtriangle stmaryrd:shortrightarrow stmaryrd:shortdownarrow "
    "stmaryrd:shortuparrow textcomp:textrightarrow textcomp:textdownarrow textcomp:textuparrow"
)
_TRIANGLES = (
    "latex2e:triangle latex2e:bigtriangleup latex2e:bigtriangledown latex2e:triangleleft "
    "latex2e:triangleright amssymb:vartriangle amssymb:triangledown"
)
_CIRCLES = "latex2e:bigcirc latex2e:circ textcomp:textbigcircle wasysym:ocircle"
# Quick, Draw!'s hexagons and octagons are left out: too many are unfinished, or as round as its circles.
_KINDS = {
    "arrow": _Kind(0.18, _ARROWS, 5, (1.15, 2.8), (0.8, 1.4), 0.8),
    "check": _Kind(0.3, "amssymb:checkmark wasysym:checked", 1, (1.05, 1.6)),
    "cross": _Kind(0.3, "latex2e:times textcomp:texttimes", 2, (1.55, 2.05)),
    "diamond": _Kind(0.25, "amssymb:lozenge latex2e:diamond latex2e:diamondsuit", 4, (1.85, 2.15), (1, 2.2)),
    "ellipse": _Kind(0.15, _CIRCLES, 1, (2.05, 2.8), (0.9, 1.5), 0.3),
    "polyline": _Kind(0.08, "zigzag stairs", 1, (1.25, 2.6), source="quickdraw"),
    "rectangle": _Kind(0.12, "amssymb:square wasysym:Square wasysym:Box", 4, (2.3, 3.1), (0.7, 2.5)),
    "star": _Kind(0.3, "latex2e:star amssymb:bigstar", 1, (2.3, 4.2)),
    "triangle": _Kind(0.35, _TRIANGLES, 3, (1.9, 2.6), (0.75, 1.5), 0.2),
}
OPEN_SHARES = {label: kind.share for label, kind in _KINDS.items()}

# These are often drawn as one of the everyday shapes, or as a table or a box in a box.
_PLAIN_DOODLES = (
    "baseball bat,bench,blueberry,book,boomerang,bracelet,bread,bucket,calendar,cooler,cup,diamond,"
    "dishwasher,diving board,donut,door,dresser,elbow,eraser,fence,golf club,grass,hexagon,hockey puck,"
    "hockey stick,jail,keyboard,knee,ladder,lightning,map,marker,microwave,mountain,nail,ocean,octagon,oven,"
    "paint can,passport,picture frame,pillow,pond,pool,postcard,potato,rain,rainbow,river,see saw,snake,"
    "spreadsheet,stairs,steak,stitches,stop sign,string bean,table,tent,zigzag"
)
_MOST_DOODLE_STROKES = 12
_LEAST_DOODLE_INK = 3.2  # in diagonals; a square has 2.8


def open_shape(label: str, ink: OpenInk, rng: Generator) -> Outline:
    """For a label in `OPEN_SHARES`."""
    kind, drawings = _KINDS[label], _shapes(ink, label)
    aspect = spread_between(rng, *kind.aspects)
    if label != "check" and rng.random() < 0.3:
        aspect = -aspect
    turn = any_heading(rng, 0.5) if rng.random() < kind.turned_share else np.exp(1j * rng.normal(0, 0.04))
    return [stretched(curve, aspect) * turn for curve in drawings[rng.integers(len(drawings))]]


def open_doodle(ink: OpenInk, rng: Generator) -> Outline:
    drawings = _doodles(ink)
    aspect = spread_between(rng, 0.8, 1.25)
    return [stretched(curve, aspect) for curve in drawings[rng.integers(len(drawings))]]


@cache
def _shapes(ink: OpenInk, label: str) -> list[Outline]:
    kind = _KINDS[label]
    least, most = kind.ink
    return [
        sized(drawing, 1)
        for word in kind.words.split()
        for drawing in ink.drawings(kind.source, word)
        if len(drawing) <= kind.most_strokes and least < ink_per_diagonal(drawing) < most
    ]


@cache
def _doodles(ink: OpenInk) -> list[Outline]:
    return [
        sized(drawing, 1)
        for word in sorted({*ink.words("quickdraw")} - {*_PLAIN_DOODLES.split(",")})
        for drawing in ink.drawings("quickdraw", word)
        if len(drawing) <= _MOST_DOODLE_STROKES and ink_per_diagonal(drawing) > _LEAST_DOODLE_INK
    ]
