"""Work that is spread over cores or done in parts gives what it would in one go."""

from itertools import pairwise

import numpy as np
from numpy.testing import assert_array_equal

from sketchd.features.pieces import cut, measure
from sketchd.features.sheet import Sheet
from sketchd.features.units import BATCH_STROKES, Units
from sketchd.ink.drawing import Stroke
from sketchd.model.context import Writing
from sketchd_training.context import sheets
from sketchd_training.fitting.training_set import Selection, TrainingSet
from sketchd_training.practice import measuring


def pieces(count):
    """Every third is untimed."""
    rng = np.random.default_rng(0)
    strokes = [
        Stroke(rng.normal(size=(points, 2)).cumsum(axis=0), rng.random(points).cumsum() if at % 3 else None)
        for at, points in enumerate(rng.integers(1, 9, count))
    ]
    return cut(strokes, range(count), "strokes")


def test_measuring_on_every_core_gives_the_same_units(monkeypatch):
    monkeypatch.setattr(measuring, "_TASK_PIECES", BATCH_STROKES)
    ink = pieces(150)
    assert_array_equal(measuring.measure_on_every_core(ink, "strokes").rows, measure(ink, "strokes").rows)


def test_sheets_laid_apart_and_joined_are_the_sheet_laid_in_order(monkeypatch):
    monkeypatch.setattr(sheets, "_TASK_UNITS", 60)
    starts = np.array([0, 20, 64, 100, 128, 150])
    units, times_ms = measure(pieces(150), "strokes"), np.arange(300.0).reshape(-1, 2) ** 2
    in_order = Sheet()
    for start, stop in pairwise(starts):
        in_order.new_page()
        in_order.add(Units(units.rows[start:stop]), times_ms[start:stop])
    laying = Writing("writing"), sheets.WRITING_NETWORK.read_bytes()
    joined, writing = sheets.lay_pages(units, times_ms, starts, *laying)
    _, of_one_page = sheets.lay_pages(Units(units.rows[64:100]), times_ms[64:100], np.array([0, 36]), *laying)
    assert_array_equal(writing[64:100], of_one_page)
    assert_array_equal(joined.pairs[:151], in_order.pairs[:151])  # which are measured when first read
    for name, table in vars(in_order).items():
        if isinstance(table, np.ndarray):
            assert_array_equal(getattr(joined, name)[:151], table[:151], err_msg=name)


def test_thinning_a_training_set_spares_rare_targets_and_keeps_rows_with_their_targets():
    targets = np.array([0, 0, 1, 0, 0, 1, 1, 2])
    training_set = TrainingSet(Selection.all_of(np.arange(8.0)[:, None], targets[:, None]), targets)
    assert training_set.thinned(5).inputs[:].tolist() == [[0, 0], [1, 0], [2, 1], [5, 1], [7, 2]]
    assert training_set.thinned(5).targets.tolist() == [0, 0, 1, 1, 2]
    assert training_set.thinned(8).targets.tolist() == targets.tolist()
