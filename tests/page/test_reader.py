import numpy as np
import pytest

from sketchd.features.groups import Groups
from sketchd.features.layout import neighbours_of
from sketchd.features.units import Units
from sketchd.ink.drawing import Drawing, Stroke
from sketchd.model.scoring import Model
from sketchd.page.candidates import Candidate
from sketchd.page.reader import Reader
from sketchd.page.segmentation import segment
from sketchd.page.whole import read_page
from sketchd_training.synthesis.curves import stroke_of
from sketchd_training.synthesis.pages import compose
from sketchd_training.synthesis.shapes import OUTLINES, draw_shape
from sketching import box, oval, polyline

CROSS = [polyline(5, 6 + 1j), polyline(6, 5 + 1j)]


def synthetic_page(seed, count=12):
    rng = np.random.default_rng(seed)
    return compose([draw_shape(label, rng) for label in rng.choice(list(OUTLINES), count).tolist()], rng)


def reading(symbols):
    return sorted((symbol.strokes, symbol.label) for symbol in symbols)


def fed(model, strokes, **options):
    reader = Reader(model, **options)
    for stroke_id, stroke in enumerate(strokes):
        reader.add(stroke_id, stroke)
    return reader


def read_at_once(model, strokes):
    """Every run of the whole page scored in one batch, with no cache and no window."""
    ids = list(strokes)
    runs = [(start, end) for end in range(1, len(ids) + 1) for start in range(end)]
    starts, ends = np.array([run for run in runs if run[1] - run[0] <= model.manifest.max_units]).T
    groups = Groups.of_runs(Units.measure(list(strokes.values())), starts, ends - starts)
    log_gain, _ = model.judge(groups, model.shapes(groups), neighbours_of(starts, ends, 0, len(ids)))
    ending_at = [[] for _ in ids]
    for start, end, gains in zip(starts, ends, log_gain, strict=True):
        label = model.labels[gains.argmax()]
        ending_at[end - 1].append(
            Candidate(tuple(ids[start:end]), end - start, gains.max(), label, (), gains)
        )
    return [(candidate.units, candidate.label) for candidate in segment(ending_at)]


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
    assert reading(symbols) == [((0, 1, 2, 3), "rectangle"), ((5, 6), "cross")]


@pytest.mark.parametrize("seed", range(8))
def test_edits_one_by_one_give_the_reading_of_the_whole_page(bundled, seed):
    rng, reader, strokes, heard = np.random.default_rng(seed), Reader(bundled), {}, {}

    def hear(change):
        gone = [heard.pop(symbol_id) for symbol_id in change.withdrawn]
        assert not set(reading(gone)) & set(reading(change.found))  # what has not changed sends nothing
        heard.update((symbol.id, symbol) for symbol in change.found)
        assert heard == reader.symbols

    for stroke_id, stroke in enumerate(synthetic_page(seed, 25).strokes):
        strokes[stroke_id] = stroke
        hear(reader.add(stroke_id, stroke))
        if rng.random() < 0.15:
            erased = set(rng.choice(list(strokes), 2).tolist())
            strokes = {kept: ink for kept, ink in strokes.items() if kept not in erased}
            hear(reader.erase(erased))
    assert reading(reader.symbols.values()) == read_at_once(bundled, strokes)


def test_the_work_for_a_stroke_does_not_grow_with_the_page(bundled, monkeypatch):
    scored, shapes = [], Model.shapes
    monkeypatch.setattr(
        Model, "shapes", lambda model, groups: scored.append(len(groups)) or shapes(model, groups)
    )
    strokes = synthetic_page(0, 60).strokes
    fed(bundled, strokes)
    assert scored == [min(count + 1, bundled.manifest.max_units) for count in range(len(strokes))]


def test_a_frozen_symbol_is_never_revised_and_outlives_its_ink(bundled):
    reader = fed(bundled, CROSS[:1])
    reader.freeze()
    assert reader.add(1, CROSS[1]).withdrawn == []
    assert reader.erase([0]) == ([], [])
    assert reading(reader.symbols.values()) == [((0,), "line"), ((1,), "line")]


def test_forgetting_a_stroke_drops_its_symbol_and_reads_nothing_again(bundled):
    reader = fed(bundled, [*box(), *CROSS])
    rectangle, cross = reader.symbols.values()
    assert reader.forget([0]) == [rectangle.id]
    assert list(reader.symbols.values()) == [cross]
    assert all(0 not in symbol.strokes for symbol in reader.add(6, oval(centre=9j)).found)


def test_small_ink_other_labels_and_low_confidence_can_be_ruled_out(bundled):
    assert not fed(bundled, [oval()], min_size=3).symbols
    assert not read_page(bundled, Drawing([oval(0.5, 0.5)], is_in_mm=True))
    for labels, least, found in (["ellipse"], 0.5, 1), (["line"], 0, 0), ([], 0, 0), (None, 1.01, 0):
        reader = Reader(bundled)
        reader.restrict(labels, least)
        assert len(reader.add(0, oval()).found) == found
