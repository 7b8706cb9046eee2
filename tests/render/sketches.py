"""Synthetic pages whose symbols are known, so that tests of exports do not depend on a model."""

import numpy as np

from sketchd.page.geometry.fitting import FITS, fit_geometry
from sketchd.protocol import PageStroke, Symbol
from sketchd.render import export
from sketchd.render.describing import describe
from sketchd.render.tidying import tidy
from sketching import polyline

HOSTILE = [
    '<img src=x onerror="throw 1"><b>bold</b> &amp; &lt;',
    '"] --> x["y"]; click s0 call alert() %%{init: {}}%%',
    "`**a** _b_` $$x^2$$ fa:fa-car #35; \\N \\",
    "1. direction LR",
    "- www.example.org ]]> é 你好 a=b;shape=image",
    "end\n\nstyle s0 fill:#f00;",
]

_ROUND = np.exp(2j * np.pi * np.linspace(0, 1, 61))
_STAR = -1j * np.exp(2j * np.pi * np.arange(11) / 10) * np.resize([1, 0.45], 11)
_RIM = _ROUND.real + 0.25j * _ROUND.imag
# Each is one stroke, within a box from -1 - i to 1 + i.
OUTLINES = {
    "rectangle": [-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j, -1 - 1j],
    "ellipse": _ROUND,
    "diamond": [-1j, 1, 1j, -1, -1j],
    "parallelogram": [-0.6 - 1j, 1 - 1j, 0.6 + 1j, -1 + 1j, -0.6 - 1j],
    "triangle": [-1j, 1 + 1j, -1 + 1j, -1j],
    "hexagon": [-0.6 - 1j, 0.6 - 1j, 1, 0.6 + 1j, -0.6 + 1j, -1, -0.6 - 1j],
    "polygon": [-0.6 - 1j, 0.6 - 1j, 1 + 1j, -1 + 1j, -0.6 - 1j],
    "stadium": 0.5 * np.sign(_ROUND.real) + 0.5 * _ROUND.real + 1j * _ROUND.imag,
    "cylinder": [*(_RIM - 0.75j), *(_RIM[:31] + 0.75j), -1 - 0.75j],
    "star": _STAR,
    "process": [-1 - 1j, 1 - 0.9j, 0.95 + 1j, -1 + 0.9j, -0.95 - 0.9j],  # a label that has no geometry
}


class Sketch:
    """Its methods return the id of the symbol that they add. A shape is 120 by 60 unless told otherwise."""

    def __init__(self, scale=1.0, origin=0j):
        self.symbols, self.strokes = [], []
        self._scale, self._origin = scale, origin

    def ink(self, *corners):
        xy = self._scale * polyline(*corners, points=90).xy + (self._origin.real, self._origin.imag)
        self.strokes.append(PageStroke(len(self.strokes), xy.tolist()))
        return len(self.strokes) - 1

    def symbol(self, label, *strokes, **keys):
        ids = tuple(self.ink(*corners) for corners in strokes)
        ink = [np.array(self.strokes[each].points) for each in ids]
        bbox = (*np.concatenate(ink).min(axis=0).tolist(), *np.concatenate(ink).max(axis=0).tolist())
        geometry = fit_geometry(label, ink) if label in FITS else None
        assert geometry or label not in FITS
        self.symbols.append(Symbol(len(self.symbols), label, 1, ids, bbox, (), geometry=geometry, **keys))
        return len(self.symbols) - 1

    def shape(self, label, centre, size=120 + 60j, degrees=0):
        unit = np.array(OUTLINES.get(label, OUTLINES["process"]))
        outline = (unit.real * size.real + 1j * unit.imag * size.imag) / 2
        return self.symbol(label, centre + outline * np.exp(1j * np.radians(degrees)))

    def line(self, source, target, *route, label=None):
        return self.symbol(
            label or ("line" if len(route) == 2 else "polyline"), route, source=source, target=target
        )

    def arrow(self, source, target, *route, barb=12):
        back = barb * (route[-2] - route[-1]) / abs(route[-2] - route[-1])
        head = [route[-1] + back * (0.85 + 0.5j), route[-1], route[-1] + back * (0.85 - 0.5j)]
        return self.symbol("arrow", route, head, source=source, target=target)

    def text(self, centre, parent=None, words=None, confidence=None, width=50):
        zigzag = centre + np.linspace(-width / 2, width / 2, 9) + 6j * np.resize([1, -1], 9)
        return self.symbol("text", zigzag, parent=parent, text=words, text_confidence=confidence)

    def export(self, format, **options):
        return export(format, self.symbols, self.strokes, **options)

    def tidied(self):
        tidy(diagram := describe(self.symbols, self.strokes))
        return diagram


def flowchart(**placement):
    """A little out of line, with ends that stop short or run over. Its ids are the order of these calls."""
    page = Sketch(**placement)
    page.shape("rectangle", 200 + 100j)  # 0
    page.shape("diamond", 208 + 250j, 130 + 80j)  # 1
    page.shape("parallelogram", 195 + 400j)  # 2
    page.shape("rectangle", 440 + 256j, 128 + 56j)  # 3
    page.arrow(0, 1, 203 + 138j, 213 + 203j, barb=9)  # 4
    page.arrow(1, 2, 205 + 284j, 198 + 364j, barb=18)  # 5
    page.arrow(1, 3, 278 + 247j, 382 + 260j)  # 6
    page.arrow(3, 0, 444 + 222j, 432 + 106j, 268 + 95j)  # 7
    page.text(200 + 100j, 0, "Start", 0.99)  # 8
    page.text(208 + 250j, 1, "ok?", 0.2)  # 9, which keeps its ink
    page.text(195 + 400j, 2, "Print")  # 10
    page.text(440 + 256j, 3)  # 11
    page.text(325 + 235j, 6, "no", width=20)  # 12
    page.text(230 + 325j, 5, width=20)  # 13
    page.ink(480 + 265j, 490 + 275j)  # in the second box
    page.ink(400 + 380j, 430 + 420j, 460 + 380j)
    return page


def gallery():
    """Each kind of shape at several angles, with an arrow that comes at it askew. Even ids are shapes."""
    page = Sketch()
    for column, label in enumerate(OUTLINES):
        for row, degrees in enumerate((0, 90, 180, 30)):
            centre = complex(200 * column, 200 * row)
            shape = page.shape(label, centre, 100 + 100j if label == "star" else 120 + 60j, degrees)
            page.arrow(None, shape, centre - 100 - 105j, centre - 36 - 45j)
    return page
