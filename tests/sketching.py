"""Synthetic ink for tests, and the command line as a user runs it."""

import json
import subprocess
import sys

import numpy as np
from msgspec.structs import replace

from sketchd.features.groups import Groups
from sketchd.features.units import Units
from sketchd.ink.drawing import Drawing
from sketchd.ink.lines import format_line
from sketchd.page.document import Document
from sketchd.page.ink import Entry
from sketchd.page.reading.change import Change
from sketchd.protocol import PageSettings, PageSymbol, SymbolWithdrawn
from sketchd_training.synthesis.curves import bounds, curve_of, evenly, stroke_of
from sketchd_training.synthesis.hand import Hand
from sketchd_training.synthesis.variation import distorted


def polyline(*corners, points=120):
    return stroke_of(evenly(np.array(corners, dtype=complex), points))


def oval(width=1.0, height=1.0, turns=1.0, centre=0j):
    angles = np.linspace(0, 2 * np.pi * turns, 200)
    return stroke_of(centre + width * np.cos(angles) + 1j * height * np.sin(angles))


def box(corner=0j, side=1.0):
    """Four strokes."""
    corners = corner + side * np.array([0, 1.5, 1.5 + 1j, 1j, 0])
    return [polyline(corners[i], corners[i + 1]) for i in range(4)]


def house():
    """Three strokes: walls, roof and door."""
    return [
        polyline(0, 1j, 1 + 1j, 1),
        polyline(-0.1, 0.5 - 0.6j, 1.1, -0.1),
        polyline(0.4 + 1j, 0.4 + 0.5j, 0.65 + 0.5j, 0.65 + 1j),
    ]


def pigtail():
    along = np.linspace(-4, 4, 100)
    return [stroke_of(0.17 * along - 0.4 * np.sin(along) - 0.5j * np.cos(along))]


def hand_drawn(strokes, seed):
    """As a synthetic hand might copy them."""
    rng, curves = np.random.default_rng(seed), [curve_of(stroke) for stroke in strokes]
    size = abs(bounds(curves)[1])
    return distorted(
        [stroke_of(Hand(1, 0.02, 0.1).trace(curve, size, rng)) for curve in curves], rng, strength=0.7
    )


def groups_of(*drawings):
    """Each list of strokes as one group."""
    units = Units.measure([stroke for strokes in drawings for stroke in strokes])
    return Groups(units, np.arange(len(units.rows)), np.array([len(strokes) for strokes in drawings]))


class Heard:
    """A document, with the symbols that its events add up to."""

    def __init__(self, model, strokes=(), *, min_size=0, **settings):
        self.document, self.symbols = Document(model, PageSettings(**settings), min_size), {}
        for stroke in strokes:
            self.add(stroke)

    def add(self, stroke):
        return self._hear(self.document.add(Entry(stroke))[1])

    def erase(self, stroke_ids):
        return self._hear(self.document.erase(stroke_ids))

    def correct(self, stroke_ids, label):
        return self._hear(self.document.correct(stroke_ids, label))

    def _hear(self, events):
        withdrawn = [event.id for event in events if isinstance(event, SymbolWithdrawn)]
        sent = [event for event in events if isinstance(event, PageSymbol)]
        found = [symbol for symbol in sent if symbol.id not in self.symbols]
        gone = {(each.label, each.strokes) for each in map(self.symbols.pop, withdrawn)}
        # What has not changed sends nothing.
        assert not gone & {(each.label, each.strokes) for each in found if not each.corrected}
        self.symbols |= {symbol.id: symbol for symbol in sent}
        return Change(withdrawn, found)


def assert_same_reading(live, finished):
    """Only ids may differ, and confidences by the little that a live page does not announce."""

    def comparable(symbols):
        ink = {symbol.id: symbol.strokes for symbol in symbols}
        return [
            (each.label, each.strokes, each.bbox, each.geometry, {k: ink[to] for k, to in each.links.items()})
            for each in symbols
        ]

    live, finished = (sorted(symbols, key=lambda symbol: symbol.strokes) for symbols in (live, finished))
    assert comparable(live) == comparable(finished)
    confidences = ([symbol.confidence for symbol in symbols] for symbols in (live, finished))
    np.testing.assert_allclose(*confidences, rtol=0, atol=0.051)


def write_ink(path, drawings):
    lines = (format_line(item if isinstance(item, Drawing) else Drawing(item)) + "\n" for item in drawings)
    path.write_text("".join(lines))
    return path


def sketchd(*arguments):
    command = [sys.executable, "-m", "sketchd", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def succeed(*arguments):
    result = sketchd(*arguments)
    assert result.returncode == 0, result.stderr
    return result.stdout


def recognized(*arguments):
    return [json.loads(line)["symbols"] for line in succeed("recognize", "--json", *arguments).splitlines()]


def refusal(*arguments):
    """The one line with which a command fails."""
    result = sketchd(*arguments)
    assert result.returncode == 1
    (line,) = result.stderr.splitlines()
    return line


def without_ids(snapshot):
    """Strokes and symbols are numbered in their order. Erased strokes that symbols name come last."""
    named = [stroke_id for symbol in snapshot.symbols for stroke_id in symbol.strokes]
    stroke_ids = {old: new for new, old in enumerate(dict.fromkeys([s.id for s in snapshot.strokes] + named))}
    symbol_ids = {symbol.id: place for place, symbol in enumerate(snapshot.symbols)}
    symbols = [
        replace(
            symbol,
            id=symbol_ids[symbol.id],
            strokes=sorted(stroke_ids[each] for each in symbol.strokes),
            parts=symbol.parts and sorted((stroke_ids[each], *span) for each, *span in symbol.parts),
            **{role: symbol_ids[to] for role, to in symbol.links.items()},
        )
        for symbol in snapshot.symbols
    ]
    return [replace(stroke, id=stroke_ids[stroke.id]) for stroke in snapshot.strokes], symbols
