"""Undo, move, erase, text and load, case by case. test_editing_properties.py walks through them at random."""

import json
import tracemalloc
from pathlib import Path

import msgspec
import numpy as np
import pytest
import svgelements

import sketchd
from sketchd.model.scoring import Model
from sketchd.model.taught import Taught
from sketchd.page import history
from sketchd.protocol import Snapshot
from sketching import without_ids

HERE = Path(__file__).parent
BOX = [[0, 0], [80, 1], [81, 50], [1, 51], [0, 2]]
SHAFT, HEAD = [[83, 25], [160, 26]], [[148, 17], [160, 26], [148, 35]]
TURNS = np.linspace(0, 6.3, 40)
OVAL = np.column_stack((195 - 33 * np.cos(TURNS), 26 + 25 * np.sin(TURNS)))
FAR = np.add(BOX, 5000)
SCRIBBLE = np.column_stack((np.linspace(160, 230, 14), np.resize([-2, 54], 14)))


def drawn(*strokes, **settings):
    page = sketchd.Page(**settings)
    for points in strokes:
        page.add(points)
    return page


@pytest.fixture
def page():
    """A box, an arrow of two strokes, and the oval at which it points."""
    return drawn(BOX, SHAFT, HEAD, OVAL)


def only(page, label):
    [symbol] = (symbol for symbol in page.symbols if symbol.label == label)
    return symbol


def reading(page):
    return sorted((symbol.strokes, symbol.label) for symbol in page.symbols)


def told(page, edit):
    events = []
    page.on_event = events.append
    edit()
    return events


def topics(page, edit):
    return [event.topic for event in told(page, edit)]


def as_json(page):
    return json.loads(msgspec.json.encode(page.snapshot()))


def with_text(page):
    """The oval becomes handwriting."""
    return page.correct("text", strokes=[3])


# History


def test_undo_names_the_stroke_only_if_the_edit_drew_it(page):
    page.erase([3])
    assert [page.undo(), page.undo(), page.redo(), page.redo(), page.redo()] == [None, 3, 3, None, None]


def test_history_holds_the_last_hundred_edits(page):
    for _ in range(105):
        page.move([0], [1, 0, 0, 1, -1, 0])
    for _ in range(110):
        page.undo()
    assert (only(page, "rectangle").bbox[0], page.history.redo) == (-5, 100)


def test_history_keeps_to_its_bytes_and_the_oldest_edits_go_first(monkeypatch):
    monkeypatch.setattr(history, "MAX_HISTORY_BYTES", 1_000_000)
    page = drawn(np.column_stack((np.arange(20_000), np.zeros(20_000))))  # 320 kB
    tracemalloc.start()
    for _ in range(10):
        page.move([0], [1, 0, 0, 1, 0, 1])
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert page.history.undo == 3
    assert held < 1_000_000 + 2 * 320_000
    for _ in range(4):
        page.undo()
    assert page.strokes[0].points[0] == [0, 7]


@pytest.mark.parametrize("is_on_the_page", [True, False])
@pytest.mark.parametrize(
    ("settings", "removal"),
    [
        ({}, sketchd.Page.clear),
        ({"mode": "gesture"}, sketchd.Page.flush),
        ({"clear_ms": 50}, lambda p: p.idle(50)),
    ],
)
def test_removed_ink_is_gone_from_history(settings, removal, is_on_the_page):
    page = drawn(BOX, OVAL, **settings)
    for _ in range(1 if is_on_the_page else 2):
        page.undo()
    removal(page)
    assert told(page, page.undo) + told(page, page.redo) == []
    assert page.strokes == []


def test_an_undoable_clear_brings_back_a_commit_without_repeating_it(page):
    page.commit()
    before = page.snapshot()
    page.clear(undoable=True)
    assert topics(page, page.undo) == ["page.loaded"]
    assert page.snapshot() == before
    assert topics(page, page.redo) == ["page.cleared"]


def test_an_edit_that_changes_nothing_leaves_redo_possible(page):
    page.undo()
    page.erase([])
    page.move([0], [1, 0, 0, 1, 0, 0])
    assert (page.history.undo, page.history.redo) == (3, 1)


@pytest.mark.parametrize(
    "detour", [lambda p: p.add(FAR), lambda p: p.erase([1]), lambda p: p.clear(undoable=True)]
)
def test_drawing_goes_on_after_an_undo_as_if_nothing_had_happened(detour):
    page = drawn(BOX, SHAFT, OVAL)
    detour(page)
    page.undo()
    head = page.add(HEAD)
    assert reading(page) == [((0,), "rectangle"), ((1, head), "arrow"), ((2,), "ellipse")]
    assert only(page, "arrow").links == {
        "source": only(page, "rectangle").id,
        "target": only(page, "ellipse").id,
    }


def test_undo_redo_load_and_a_whole_move_score_no_ink(page, monkeypatch):
    page.erase([2])
    monkeypatch.setattr(Model, "judge", None)
    page.undo()
    page.redo()
    page.move([0], [1, 0, 0, 1, 1, 0])
    assert without_ids(sketchd.Page.load(page.snapshot()).snapshot()) == without_ids(page.snapshot())


# Move


def test_a_move_is_svgs_matrix_and_keeps_times_and_refs():
    page = sketchd.Page()
    page.add([[1, 0, 5], [0, 1, 9]], ref="mine")
    erased, added, *_ = told(page, lambda: page.move([0], [2, 3, 5, 7, 100, 1000]))
    assert (erased.topic, erased.id) == ("stroke.erased", 0)
    assert (added.id, added.points, added.ref) == (0, [[102, 1003, 5], [105, 1007, 9]], "mine")


def test_geometry_and_links_follow_a_move(page):
    oval = only(page, "ellipse")
    page.move([3], [1, 0, 0, 1, 0, 500])
    assert only(page, "ellipse").geometry.centre == pytest.approx(np.add(oval.geometry.centre, (0, 500)))
    assert only(page, "arrow").target is None
    page.move([1, 2], [1, 0, 0, 1, 0, 500])
    assert only(page, "arrow").links == {"target": oval.id}


def test_a_stretched_arrow_keeps_its_outline_and_links():
    page = drawn(BOX, SHAFT, HEAD, OVAL)
    before = only(page, "arrow")
    page.move(range(4), [1, 0, 0, 12, 0, 7])  # so the head is wider than the shaft is long
    arrow = only(page, "arrow")
    assert arrow.links == before.links != {}
    assert arrow.geometry.head == pytest.approx((before.geometry.head[0], 12 * before.geometry.head[1] + 7))
    drawn_points = [complex(*each.end) for each in svgelements.Path(arrow.geometry.path)]
    stretched = svgelements.Path(before.geometry.path) * "matrix(1, 0, 0, 12, 0, 7)"
    assert drawn_points == pytest.approx([complex(*each.end) for each in abs(stretched)])
    assert without_ids(sketchd.Page.load(as_json(page)).snapshot()) == without_ids(page.snapshot())


def test_a_matrix_that_is_flat_but_for_rounding_is_refused(page):
    with pytest.raises(sketchd.RefusedError, match="flatten"):
        page.move([0], [0.1, 0.3, 0.3, 0.9, 0, 0])


def test_only_a_torn_symbol_is_read_again(page):
    page.correct("process", strokes=[0])
    box, arrow, oval = only(page, "process"), only(page, "arrow"), only(page, "ellipse")
    page.move([2], [1, 0, 0, 1, 1, 0])
    assert (only(page, "arrow").id != arrow.id, only(page, "arrow").links) == (True, arrow.links)
    page.move([2], [1, 0, 0, 1, 0, 900])
    assert "arrow" not in dict(reading(page)).values()
    assert (only(page, "process"), only(page, "ellipse")) == (box, oval)


def test_committed_ink_cannot_move(page):
    page.commit()
    page.add(FAR)
    before = page.snapshot()
    with pytest.raises(sketchd.RefusedError) as refusal:
        page.move([0, 4], [1, 0, 0, 1, 1, 1])
    assert (refusal.value.code, page.snapshot()) == ("committed", before)


# Erase


def test_a_committed_symbol_with_no_ink_is_erased_by_its_id_and_comes_back_without_a_commit(page):
    page.commit()
    page.erase(range(4))
    before, oval = page.snapshot(), only(page, "ellipse")
    trimmed, loaded = told(page, lambda: page.erase(symbols=[oval.id]))
    assert (trimmed.topic, trimmed.symbols) == ("page.trimmed", [oval.id])
    assert [(symbol.label, symbol.target) for symbol in loaded.symbols] == [("arrow", None)]
    assert topics(page, page.undo) == ["page.loaded"]
    assert page.snapshot() == before


def test_a_large_erase_reads_only_what_it_tore():
    page = drawn(*(np.add(each, (0, 100 * row)) for row in range(12) for each in (BOX, SHAFT, HEAD)))
    boxes = [symbol for symbol in page.symbols if symbol.label == "rectangle"]
    page.erase(range(2, 36, 3))
    assert [symbol.label for symbol in page.symbols] == ["rectangle"] * 12 + ["line"] * 12
    assert page.symbols[:12] == boxes


def test_an_erase_compares_only_new_runs_with_taught_examples(monkeypatch):
    spokes = [[[0, 0], [50 * np.cos(turn), 50 * np.sin(turn)]] for turn in np.arange(12) / 2]
    boxes = [np.multiply(BOX, 1 + row / 7) + np.array((0, 400 * row)) for row in range(30)]
    page, compared, likeness = sketchd.Page(sketchd.teach("sun", spokes)), [], Taught.likeness

    def watched(self, groups):
        compared.extend(zip(groups.sizes.tolist(), groups.diagonal.round(2).tolist(), strict=True))
        return likeness(self, groups)

    monkeypatch.setattr(Taught, "likeness", watched)
    for points in boxes:
        page.add(points)
    runs, compared[:] = {each for each in compared if each[0] > 2}, []
    page.erase([15])
    assert len(compared) > 10
    assert runs.isdisjoint(compared)


@pytest.mark.parametrize("is_asked_for", [True, False])
def test_a_scribble_erases_in_one_step_if_the_page_asks(page, is_asked_for):
    page.configure(scratch_out=is_asked_for)
    before = page.snapshot()
    events = told(page, lambda: page.add(SCRIBBLE))
    assert [stroke.id for stroke in page.strokes] == ([0, 1, 2] if is_asked_for else [0, 1, 2, 3, 4])
    assert [event.stroke for event in events if event.topic == "page.updated"] == [4]
    page.undo()
    assert page.snapshot() == before


def test_scratching_out_a_committed_symbol_removes_it(page):
    page.configure(scratch_out=True)
    page.commit()
    page.add(SCRIBBLE)
    assert [symbol.label for symbol in page.symbols] == ["rectangle", "arrow"]


# Text


def test_a_label_that_is_no_unicode_is_refused(page):
    with pytest.raises(sketchd.RefusedError, match="surrogate"):
        page.correct("\ud800", strokes=[0])


def test_a_readers_transcript_is_no_edit_and_never_replaces_typed_text(page):
    word = with_text(page)
    page.move([3], [1, 0, 0, 1, 1, 0])
    page.transcribe(word, "yes", 0.8)
    page.undo()  # the move
    assert (only(page, "text").text, only(page, "text").text_confidence) == ("yes", 0.8)
    page.transcribe(word, "Yes!")
    assert told(page, lambda: page.transcribe(word, "yet", 0.99)) == []
    assert (only(page, "text").text, only(page, "text").text_confidence) == ("Yes!", None)
    page.undo()
    assert only(page, "text").text == "yes"


def test_a_transcript_goes_when_its_ink_changes(page):
    page.transcribe(page.correct("text", strokes=[2, 3]), "yes", 0.8)
    page.erase([2])
    assert [symbol.text for symbol in page.symbols] == [None] * 3


def test_text_on_a_committed_symbol_repeats_no_commit(page):
    word = with_text(page)
    page.commit()
    [loaded] = told(page, lambda: page.transcribe(word, "yes", 0.8))
    assert (loaded.topic, loaded.symbols[0].text) == ("page.loaded", "yes")


# Load


def test_a_snapshot_of_release_0_2_0_loads_whole():
    saved = (HERE / "released" / "0.2.0.json").read_bytes()
    page = sketchd.Page.load(json.loads(saved))
    assert without_ids(page.snapshot()) == without_ids(msgspec.json.decode(saved, type=Snapshot))
    assert (only(page, "star").state, only(page, "rectangle").state) == ("committed", "committed")


def test_a_page_is_restored_under_a_model_that_would_read_it_otherwise(page):
    other = sketchd.load_model(HERE.parent / "model" / "released" / "0.1.0" / "arandjelovic-sezgin")
    loaded = sketchd.Page.load(page.snapshot(), other)
    loaded.add(FAR)
    assert without_ids(loaded.snapshot())[1][0].geometry == page.symbols[0].geometry
    assert [each for each in reading(loaded) if each[0] != (4,)] == reading(page)


def test_new_ink_joins_and_links_to_restored_symbols():
    page = drawn(BOX, OVAL)
    page.commit()
    page.erase([0, 1])
    page.add(SHAFT)
    for row in range(40):
        page.add(np.add(FAR, (0, 100 * row)))
    loaded = sketchd.Page.load(as_json(page))
    loaded.add(HEAD)
    assert only(loaded, "arrow").links == {"source": 0, "target": 1}


@pytest.mark.parametrize("reread", [False, True])
def test_not_a_symbol_is_saved_and_holds(reread):
    page = drawn(SHAFT)
    page.correct("none", strokes=[0])
    loaded = sketchd.Page.load(as_json(page), reread=reread)
    loaded.add(HEAD)
    assert all(0 not in symbol.strokes for symbol in loaded.symbols)
    assert loaded.correct("line", strokes=[0]) is not None
    assert loaded.strokes[0].no_symbol is None


def test_ink_from_before_a_commit_stays_final_though_it_is_in_no_symbol():
    page = drawn(SHAFT, FAR, labels=["rectangle"])
    page.commit()
    loaded = sketchd.Page.load(page.snapshot())
    loaded.add(HEAD)
    assert all(0 not in symbol.strokes for symbol in loaded.symbols)


def test_strokes_alone_are_read_and_a_reread_keeps_what_a_person_said(page):
    page.correct("process", strokes=[0])
    saved = as_json(page)
    for symbol in saved["symbols"]:
        symbol["label"] = symbol["label"].replace("ellipse", "moon")

    def labels(snapshot, **options):
        return [label for _, label in reading(sketchd.Page.load(snapshot, **options))]

    assert labels(saved) == ["process", "arrow", "moon"]
    assert labels(saved, reread=True) == ["process", "arrow", "ellipse"]
    assert labels({"strokes": saved["strokes"]}) == ["rectangle", "arrow", "ellipse"]
    assert labels(saved | {"symbols": []}) == []
    assert len(only(sketchd.Page.load(saved, reread=True), "arrow").links) == 2


@pytest.mark.parametrize(
    ("symbol", "geometry", "fault"),
    [
        ({"label": "x" * 257}, {}, "longer than 256"),
        ({"label": "none"}, {}, "no_symbol"),
        ({"confidence": float("nan")}, {}, "confidence"),
        ({"strokes": []}, {}, "one stroke or more"),
        ({"strokes": [0, 99]}, {}, "stroke 99, which is missing"),
        ({"strokes": [0, 3]}, {}, "another symbol has too"),
        ({"parts": [[0, 0, 5]]}, {}, "lacks the points"),
        ({"parts": [[3, 0, 1]]}, {}, "same strokes"),
        ({"bbox": [9, 0, 0, 9]}, {}, "bbox"),
        ({"parent": 3}, {}, "link"),
        ({"text": "yes"}, {}, "no handwriting"),
        ({"state": "final"}, {}, "state"),
        ({}, {"path": 'M 0 0 L 1 1"/><script/>'}, "path"),
        ({}, {"path": "M 0 0 L 1e999 1"}, "path"),
        ({}, {"kind": "blob"}, "unknown"),
        ({}, {"centre": None}, "lacks `centre`"),
        ({}, {"vertices": [[0, 0]]}, "vertices"),
        ({}, {"axes": [float("inf"), 1]}, "out of range"),
    ],
)
def test_a_saved_symbol_is_checked(page, symbol, geometry, fault):
    saved = as_json(page)
    saved["symbols"][0] |= symbol
    saved["symbols"][0]["geometry"] |= geometry
    with pytest.raises(sketchd.InkError, match=fault):
        sketchd.Page.load(saved)


@pytest.mark.parametrize("kind", ["strokes", "symbols"])
def test_saved_ids_are_distinct(page, kind):
    saved = as_json(page)
    saved[kind][1]["id"] = saved[kind][0]["id"]
    with pytest.raises(sketchd.InkError, match="more than one"):
        sketchd.Page.load(saved)
