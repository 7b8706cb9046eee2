"""Seeded walks through every kind of edit. The oracle for history is a plain list of earlier snapshots."""

import cmath
import json
import random
from pathlib import Path

import msgspec
import numpy as np
import pytest
from msgspec.structs import replace

import sketchd
from sketchd.client import PageCopy
from sketchd.ink.drawing import Stroke
from sketchd.page.page import LivePage
from sketchd.page.saved import saved_page
from sketchd.protocol import MAX_HISTORY_EDITS, PageSettings, RefusedError, Snapshot
from sketchd_training.synthesis.pages import compose
from sketchd_training.synthesis.shapes import OUTLINES, draw_shape
from sketching import without_ids

RELEASED = Path(__file__).parents[1] / "model" / "released"


class Walk:
    def __init__(self, model, strokes, seed):
        self.rng, self.model, self.undrawn = random.Random(seed), model, list(strokes)
        self.copy, self.committed, self.tally = PageCopy(), set(), set()
        self.page = sketchd.Page(model, on_event=self.hear, scratch_out=True)
        self.earlier, self.later = [], []

    def hear(self, event):
        if event.topic.startswith("symbol."):
            assert event.id not in self.committed  # a commit is neither withdrawn nor repeated
        if event.topic == "stroke.added":
            assert event.id not in self.copy.strokes
        if event.topic == "symbol.committed":
            self.committed.add(event.id)
        self.copy.apply(event)

    def run(self, steps):
        edits = self.erase, self.erase_symbols, self.move, self.correct, self.type_text, self.scratch
        others = self.pause, self.transcribe, self.move_everything, self.clear, self.commit, self.reload
        actions = [self.draw, self.undo, self.redo, *edits, *others]
        weights = [24, 9, 5, *[2] * len(edits), 2, 1, 1, 0.7, 0.5, 1]
        for _ in range(steps):
            self.rng.choices(actions, weights)[0]()
            self.check()

    def check(self):
        page = self.page
        assert sorted(self.copy.strokes.items()) == [(stroke.id, stroke) for stroke in page.strokes]
        assert sorted(self.copy.symbols.items()) == [(symbol.id, symbol) for symbol in page.symbols]
        assert (page.history.undo, page.history.redo) == (len(self.earlier), len(self.later))
        assert all(to in self.copy.symbols for symbol in page.symbols for to in symbol.links.values())
        assert_no_stroke_is_held_twice(page.symbols)

    def state(self):
        """A reader's transcripts are no part of history."""
        symbols = [
            s if s.is_typed else replace(s, text=None, text_confidence=None) for s in self.page.symbols
        ]
        return self.page.strokes, symbols

    def edit(self, method, *arguments, **keys):
        before = self.state()
        try:
            method(*arguments, **keys)
        except RefusedError as refusal:
            assert (refusal.code, self.state()) == ("committed", before)  # noqa: PT017
        if self.state() != before:
            self.earlier, self.later = [*self.earlier, before][-MAX_HISTORY_EDITS:], []
            self.tally.add(method.__name__)

    def some_strokes(self):
        """A few at random, or those of a few symbols."""
        strokes = list(self.copy.strokes)
        if self.rng.random() < 0.5:
            strokes = [each for symbol in self.some_symbols() for each in symbol.strokes if each in strokes]
            return sorted(set(strokes))
        return self.rng.sample(strokes, min(len(strokes), self.rng.choice([1, 1, 2, 3, 12])))

    def some_symbols(self, label=None):
        symbols = [symbol for symbol in self.page.symbols if label in (None, symbol.label)]
        return self.rng.sample(symbols, min(len(symbols), self.rng.randint(1, 2)))

    def matrix(self):
        turn = cmath.rect(self.rng.choice([1, 1, 0.6, 1.7]), self.rng.choice([0, 0, 0, 0.3, 2]))
        return turn.real, turn.imag, -turn.imag, turn.real, self.rng.uniform(-9, 9), self.rng.uniform(-9, 9)

    def draw(self):
        self.undrawn.append(stroke := self.undrawn.pop(0))
        self.edit(self.page.add, stroke, ref=self.rng.choice([None, "mine", 7]))

    def scratch(self):
        for symbol in self.some_symbols()[:1]:
            left, top, right, bottom = symbol.bbox
            across = np.linspace(left, right, 14)
            self.edit(self.page.add, np.column_stack((across, np.resize([top, bottom], 14))))

    def erase(self):
        self.edit(self.page.erase, self.some_strokes())

    def erase_symbols(self):
        named = [symbol.id for symbol in self.some_symbols()]
        self.edit(self.page.erase, symbols=named)
        assert self.copy.symbols.keys().isdisjoint(named)

    def move(self):
        moved, before = set(self.some_strokes()), self.page.symbols
        self.edit(self.page.move, moved, self.matrix())
        for old in before:
            if not old.parts and (moved.issuperset(old.strokes) or moved.isdisjoint(old.strokes)):
                assert substance(self.copy.symbols[old.id]) == substance(old)

    def move_everything(self):
        before = [(substance(symbol), symbol.links) for symbol in self.page.symbols]
        self.edit(self.page.move, list(self.copy.strokes), self.matrix())
        assert [(substance(symbol), symbol.links) for symbol in self.page.symbols] == before

    def correct(self):
        if strokes := self.some_strokes():
            self.edit(
                self.page.correct, self.rng.choice(["star", "process", "text", "none"]), strokes=strokes
            )

    def type_text(self):
        for symbol in self.some_symbols("text"):
            self.edit(self.page.transcribe, symbol.id, self.rng.choice(["yes", "<b>", ""]))

    def transcribe(self):
        before = self.state()
        for symbol in self.some_symbols("text"):
            self.page.transcribe(symbol.id, "read", 0.9)
        assert self.state() == before

    def clear(self):
        if self.rng.random() < 0.7:
            self.edit(self.page.clear, undoable=True)
        else:
            self.page.clear()
            self.earlier, self.later = [], []

    def pause(self):
        self.page.flush()

    def commit(self):
        self.page.commit()
        self.earlier, self.later = [], []

    def undo(self):
        self.step(self.page.undo, self.earlier, self.later)

    def redo(self):
        self.step(self.page.redo, self.later, self.earlier)

    def step(self, method, source, other):
        before = self.state()
        method()
        assert self.state() == (source[-1] if source else before)
        if source:
            source.pop()
            other.append(before)
            self.tally.add(method.__name__)

    def reload(self):
        """The walk goes on with the loaded page."""
        saved = self.page.snapshot()
        self.copy, self.earlier, self.later = PageCopy(), [], []
        as_json = json.loads(msgspec.json.encode(saved))
        self.page = sketchd.Page.load(as_json, self.model, on_event=self.hear, scratch_out=True)
        self.committed = {symbol.id for symbol in self.page.symbols if symbol.state == "committed"}
        assert without_ids(self.page.snapshot()) == without_ids(saved)
        assert without_ids(self.loaded_in_parts(saved, reread=False)) == without_ids(saved)
        reread = self.loaded_in_parts(saved, reread=True)
        assert decided(reread) == decided(saved)
        assert_no_stroke_is_held_twice(reread.symbols)

    def loaded_in_parts(self, saved, *, reread):
        """Divided at random, and with the symbols anywhere after their strokes."""
        live = LivePage(self.model, PageSettings(), lambda event: None)
        strokes, symbols, is_first = list(saved.strokes), list(saved.symbols), True
        while strokes or symbols:
            count = self.rng.randint(1, 12)
            part, strokes, ready = strokes[:count], strokes[count:], []
            while (
                symbols
                and self.rng.random() < 0.8
                and not (strokes and max(symbols[0].strokes) >= strokes[0].id)
            ):
                ready.append(symbols.pop(0))
            if part or ready:
                live.load(saved_page(part, ready, Stroke.from_points, reread=reread), 0, append=not is_first)
                is_first = False
        return Snapshot("", 0, list(live.strokes()), live.symbols())


def decided(snapshot):
    """The symbols that a `reread` keeps, with the ink that they have."""
    points = {stroke.id: stroke.points for stroke in snapshot.strokes}
    return sorted(
        (symbol.label, symbol.text or "", [points[each] for each in symbol.strokes if each in points])
        for symbol in snapshot.symbols
        if symbol.state == "committed" or symbol.corrected or symbol.is_typed
    )


def assert_no_stroke_is_held_twice(symbols):
    whole = [stroke for symbol in symbols if not symbol.parts for stroke in symbol.strokes]
    assert len(whole) == len(set(whole))


def substance(symbol):
    """What no move of other ink, or of all of its own, may change."""
    return (
        symbol.id,
        symbol.label,
        symbol.strokes,
        symbol.confidence,
        symbol.corrected,
        symbol.text,
        symbol.state,
    )


def synthetic_ink(seed):
    rng = np.random.default_rng(seed)
    return compose([draw_shape(label, rng) for label in rng.choice(list(OUTLINES), 25).tolist()], rng).strokes


@pytest.mark.parametrize("seed", range(6))
def test_every_edit_on_synthetic_ink(bundled, seed):
    walk = Walk(bundled, synthetic_ink(seed), seed)
    walk.run(200)
    assert walk.tally >= {"add", "erase", "move", "correct", "undo", "redo"}


@pytest.mark.parametrize("seed", range(2))
def test_every_edit_where_symbols_share_strokes(seed):
    walk = Walk(sketchd.load_model(RELEASED / "0.1.0" / "arandjelovic-sezgin"), synthetic_ink(seed), seed)
    walk.run(120)
    assert walk.tally >= {"add", "undo"}


@pytest.mark.parametrize("name", ["flowcharts", "notes"])
@pytest.mark.parametrize("seed", range(3))
def test_every_edit_on_real_ink(bundled, data_dir, name, seed):
    pages = list(sketchd.read(data_dir / name / "dev.ndjson.gz"))
    walk = Walk(bundled, pages[seed * len(pages) // 3].strokes, seed)
    for _ in range(80):
        walk.draw()
    walk.run(120)
    assert walk.tally >= {"add", "undo"}
