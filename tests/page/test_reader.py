import numpy as np
import pytest

from sketchd.features.pieces import cut, measure, times_ms
from sketchd.features.sheet import Sheet
from sketchd.ink.drawing import Drawing, Stroke
from sketchd.model.scoring import Model
from sketchd.page.reading.acceptance import Filter
from sketchd.page.reading.caches import Measurements
from sketchd.page.reading.estimation import ContextEstimator
from sketchd.page.reading.lattice import Lattice
from sketchd.page.reading.scorer import Scorer
from sketchd.page.reading.segmentation import segment
from sketchd.page.whole import read_page
from sketchd_training.synthesis.curves import stroke_of
from sketchd_training.synthesis.pages import compose
from sketchd_training.synthesis.shapes import OUTLINES, draw_shape
from sketching import Heard, box, oval, polyline

CROSS = [polyline(5, 6 + 1j), polyline(6, 5 + 1j)]


def synthetic_page(seed, count=12):
    rng = np.random.default_rng(seed)
    return compose([draw_shape(label, rng) for label in rng.choice(list(OUTLINES), count).tolist()], rng)


def reading(symbols):
    return sorted((symbol.strokes, symbol.label) for symbol in symbols)


def shapes(symbols):
    return [(strokes, label) for strokes, label in reading(symbols) if label != "text"]


def read_at_once(model, strokes):
    """The whole page measured, scored and segmented in one go, with nothing to revise."""
    pieces, sheet = cut(strokes, range(len(strokes)), "strokes"), Sheet()
    units = sheet.add(measure(pieces, "strokes"), times_ms(pieces))
    estimator, lattice = ContextEstimator(model, sheet), Lattice(sheet)
    estimator.update(units)
    measurements = Measurements(dict(zip(units, pieces, strict=True)), "strokes")
    Scorer(model, Filter(), estimator.context, measurements, settings=0).rescore(units, lattice, {})
    chosen = segment(units, lattice.ending_at(units))
    return [(tuple(unit - 1 for unit in candidate.units), candidate.label) for candidate in chosen]


def timed(strokes, start_ms):
    """Each takes 300 ms, with 200 ms between them."""
    return [
        Stroke(stroke.xy, start_ms + 500 * index + np.linspace(0, 300, len(stroke.xy)))
        for index, stroke in enumerate(strokes)
    ]


def test_a_page_of_shapes_is_read(bundled):
    symbols = read_page(bundled, Drawing([*box(), oval(centre=4j), *CROSS, polyline(8, 11)]))
    assert reading(symbols) == [
        ((0, 1, 2, 3), "rectangle"),
        ((4,), "ellipse"),
        ((5, 6), "cross"),
        ((7,), "line"),
    ]
    assert symbols[0].bbox == (0, 0, 1.5, 1)
    assert symbols[0].confidence > 0.9 > 0.1 > symbols[0].alternatives[0].confidence


@pytest.mark.parametrize("degrees", range(0, 360, 15))
def test_a_lone_line_is_a_symbol_though_lines_are_parts_of_others(bundled, degrees):
    line = polyline(0, np.exp(1j * np.radians(degrees)), points=2)
    assert reading(read_page(bundled, Drawing([line]))) == [((0,), "line")]


def test_a_scribble_stays_unassigned_and_spoils_no_neighbour(bundled):
    scribble = stroke_of(3 + np.random.default_rng(0).normal(0, 0.4, (25, 2)) @ (1, 1j))
    tap = Stroke(np.array([[7.0, 7.0]]))
    symbols = read_page(bundled, Drawing([*box(), scribble, *CROSS, tap]))
    assert shapes(symbols) == [((0, 1, 2, 3), "rectangle"), ((5, 6), "cross")]


@pytest.mark.parametrize("seed", range(6))
def test_strokes_one_by_one_give_the_reading_of_the_whole_page(bundled, seed):
    strokes = synthetic_page(seed, 25).strokes
    assert shapes(Heard(bundled, strokes).symbols.values()) == read_at_once(bundled, strokes)


@pytest.mark.parametrize("seed", range(6))
def test_changes_add_up_and_erased_ink_leaves_little_trace(bundled, seed):
    rng, heard, strokes = np.random.default_rng(seed), Heard(bundled), {}
    for stroke_id, stroke in enumerate(synthetic_page(seed, 40).strokes):
        strokes[stroke_id] = stroke
        heard.add(stroke)
        if rng.random() < 0.15:
            erased = set(rng.choice(list(strokes), 2).tolist())
            strokes = {kept: ink for kept, ink in strokes.items() if kept not in erased}
            heard.erase(erased)
        held = [stroke for symbol in heard.symbols.values() for stroke in symbol.strokes]
        assert len(held) == len(strokes.keys() & held)
    # Not quite none: a stroke keeps the unit of size that the page had when it was drawn.
    ids = np.array(list(strokes))
    fresh = {(tuple(ids[[*held]]), label) for held, label in read_at_once(bundled, list(strokes.values()))}
    assert len(fresh & set(reading(heard.symbols.values()))) >= 0.85 * len(fresh)


def test_undo_brings_back_the_earlier_reading(bundled):
    heard = Heard(bundled)
    for index, stroke in enumerate(synthetic_page(3).strokes):
        before = shapes(heard.symbols.values())
        heard.add(stroke)
        heard.erase([2 * index])
        assert shapes(heard.symbols.values()) == before
        heard.add(stroke)


@pytest.mark.parametrize("between", [1, 4, 300])
def test_a_late_arrowhead_joins_its_shaft_and_leaves_when_erased(bundled, between):
    others = [oval(centre=9 + 4 * place) for place in range(between)]
    heard = Heard(bundled, [polyline(0, 3), *others])
    (line, *ovals) = heard.symbols.values()
    change = heard.add(polyline(2.5 - 0.35j, 3, 2.5 + 0.35j))
    assert (change.withdrawn, reading(change.found)) == ([line.id], [((0, between + 1), "arrow")])
    assert reading(heard.erase([between + 1]).found) == [((0,), "line")]
    assert list(heard.symbols.values())[:-1] == ovals


def test_after_a_pause_a_whole_symbol_on_old_ink_is_new_and_a_fragment_is_not(bundled):
    def read(first, second):
        return reading(read_page(bundled, Drawing(timed(first, 0) + timed(second, 500 * len(first) + 2500))))

    assert read(box(), box(0.05 + 0.03j)) == [((0, 1, 2, 3), "rectangle"), ((4, 5, 6, 7), "rectangle")]
    assert read(box(), [oval(0.7, 0.6, centre=0.7 + 0.5j)]) == [
        ((0, 1, 2, 3), "rectangle"),
        ((4,), "ellipse"),
    ]
    assert read([polyline(0, 3)], [polyline(2.5 - 0.35j, 3, 2.5 + 0.35j)]) == [((0, 1), "arrow")]


@pytest.mark.parametrize("spacing", [0, 3])
def test_the_work_for_an_edit_does_not_grow_with_the_page(bundled, monkeypatch, spacing):
    judged, judge = [], Model.judge
    heard = Heard(bundled, [stroke for place in range(150) for stroke in box(spacing * place)])
    monkeypatch.setattr(
        Model, "judge", lambda *arguments: judged.append(len(arguments[1])) or judge(*arguments)
    )
    heard.add(oval())
    heard.erase([300])
    assert 0 < sum(judged) < 600


def test_a_frozen_symbol_is_never_revised_and_outlives_its_ink(bundled):
    heard = Heard(bundled, CROSS[:1])
    heard.document.advance(heard.symbols.values(), "committed")
    heard.document.freeze()
    assert heard.add(CROSS[1]).withdrawn == []
    assert heard.erase([0]) == ([], [], (), {})
    assert reading(heard.symbols.values()) == [((0,), "line"), ((1,), "line")]


def test_forgetting_a_stroke_drops_its_symbol_and_reads_nothing_again(bundled):
    heard = Heard(bundled, [*box(), *CROSS])
    heard.document.forget([0])
    assert (heard.document.can_correct([0]), heard.document.can_correct([1, 4])) == (False, True)
    change = heard.add(oval(centre=9j))
    assert change.withdrawn == []
    assert all(0 not in symbol.strokes for symbol in change.found)


def test_small_ink_other_labels_and_low_confidence_can_be_ruled_out(bundled):
    assert not Heard(bundled, [oval()], min_size=3).symbols
    assert not read_page(bundled, Drawing([oval(0.5, 0.5)], is_in_mm=True))
    for labels, least, found in (["ellipse"], 0.5, 1), (["line"], 0, 0), ([], 0, 0), (None, 1.01, 0):
        assert len(Heard(bundled, [oval()], labels=labels, min_confidence=least).symbols) == found


def test_after_a_change_of_filter_no_other_label_comes_in(bundled):
    strokes = synthetic_page(1).strokes
    for erased in range(0, len(strokes), 4):  # each needs the whole page read again
        heard = Heard(bundled, strokes)
        heard.document.reader.restrict(["star"], 0)
        assert {symbol.label for symbol in heard.erase([erased]).found} <= {"star"}


def test_a_long_page_keeps_only_its_recent_ink_awake_and_reads_the_same(bundled, monkeypatch):
    strokes = synthetic_page(2, 40).strokes
    whole = Heard(bundled, strokes)
    monkeypatch.setattr("sketchd.page.reading.reader._MOST_AWAKE", 60)
    heard = Heard(bundled, strokes)
    assert heard.document.reader.awake <= 60 < len(strokes) / 1.5
    assert shapes(heard.symbols.values()) == shapes(whole.symbols.values())
