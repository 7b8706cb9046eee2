import numpy as np
import pytest
from numpy.testing import assert_allclose

from sketchd.features.box_index import BoxIndex
from sketchd.features.context import Context, Proposal
from sketchd.features.group_blocks import GROUP_BLOCKS, PlacedGroups
from sketchd.features.pairs import pause
from sketchd.features.sheet import NO_UNIT, RECENT, Sheet
from sketchd.features.unit_blocks import PAIR_BLOCKS, UNIT_BLOCKS, pair_rows, unit_rows
from sketchd.features.units import Units
from sketchd.ink.drawing import Stroke
from sketchd_training.synthesis.shapes import synthetic_shapes
from sketching import polyline

STROKES = [stroke for drawing in synthetic_shapes(2, seed=5) for stroke in drawing.strokes]


def sheet_of(strokes, batch=1000):
    sheet = Sheet()
    for at in range(0, len(strokes), batch):
        some = strokes[at : at + batch]
        sheet.add(Units.measure(some), np.full((len(some), 2), np.nan))
    return sheet


def rows_of(sheet):
    units = np.array(sheet.around(sheet.last, 1000))
    pairs = pair_rows(sheet, units, PAIR_BLOCKS).reshape(len(units), -1)
    return np.hstack((pairs, unit_rows(Context(sheet, 1, 0), units, UNIT_BLOCKS)))


def test_the_index_finds_the_boxes_that_brute_force_finds():
    rng, index = np.random.default_rng(0), BoxIndex()
    low = rng.normal(0, 1, (300, 2)).cumsum(axis=0)
    high = low + rng.exponential(2, (300, 2))
    for unit in range(300):
        index.put(unit, np.array([*-low[unit], *high[unit]]), position=unit)
    for unit in range(0, 300, 7):
        index.remove(unit)
    for unit in range(300):
        touch = ((low <= high[unit]) & (high >= low[unit])).all(axis=1)
        expected = [other for other in np.flatnonzero(touch) if other % 7 and 10 <= other < 280]
        assert index.newest([*-low[unit], *high[unit]], range(10, 280), 20) == expected[-20:]


def test_a_stroke_finds_old_ink_beside_it_however_much_was_drawn_since():
    elsewhere = [polyline(50 + row * 1j, 51 + row * 1j, points=2) for row in range(1500)]
    sheet = sheet_of([polyline(0, 1), *elsewhere, polyline(0.9 - 0.1j, 1, 0.9 + 0.1j)])
    assert sheet.partners[sheet.last].tolist() == [1501, 1500, 1499, 1, NO_UNIT, NO_UNIT, NO_UNIT]


def test_a_pair_measures_the_distance_to_the_line_and_not_to_its_points():
    sheet = sheet_of([polyline(0, 16), polyline(4.5 + 1j, 4.5 + 5j)])
    start_to_older, _, end_to_older, _ = np.sinh(sheet.pairs[2, 0, 8:12].astype(float)) * 0.02 * 16
    assert_allclose([start_to_older, end_to_older], [1, 5], rtol=0.005)


def test_a_pause_that_is_unknown_or_runs_backwards_counts_as_none():
    assert pause(np.array([np.nan, 5.0, 0.0]), np.array([1.0, 0.0, 200.0])) == pytest.approx(
        [0, 0, np.log(2)]
    )


def test_rows_do_not_depend_on_batches_units_or_origin():
    moved = [Stroke(stroke.xy * 1e4 - 3e8) for stroke in STROKES]
    assert_allclose(rows_of(sheet_of(moved, batch=1)), rows_of(sheet_of(STROKES)), atol=0.02)


def test_taking_a_stroke_out_gives_the_partners_of_a_page_that_never_had_it():
    sheet, fresh = sheet_of(STROKES), sheet_of(STROKES[:9] + STROKES[10:])
    changed = sheet.remove({10})
    units = np.array([NO_UNIT, *sheet.around(sheet.last, 1000)])
    assert {9, 11, 12, 13} <= set(changed)
    assert (sheet.partners[units, :RECENT] == units[fresh.partners[: len(units), :RECENT]]).all()
    assert 10 not in sheet.partners
    assert sheet.add(Units.measure(STROKES[:1]), np.zeros((1, 2))) == [10]  # so memory does not grow


def test_a_group_is_told_of_its_neighbours_and_gets_zeros_for_none():
    sheet = sheet_of([polyline(0, 4 + 3j), polyline(9 + 3j, 14 + 3j)])
    placed = PlacedGroups(Context(sheet, labels=2, shapeless=0), [Proposal((1,))])
    *before, after, later = placed.rows(["places"], np.array([0])).reshape(4, 11)
    assert not np.any([*before, later])
    assert_allclose(np.sinh(after[:10]) * 0.05, [-1.8, -0.6, 2, 0, -1, 0, 1, 0, 1, 2], atol=1e-5)


@pytest.mark.parametrize("name", GROUP_BLOCKS)
def test_a_block_is_as_wide_as_the_zeros_that_stand_for_it(name):
    placed = PlacedGroups(Context(sheet_of(STROKES), 2, 1), [Proposal((3,)), Proposal((2, 5, 6), early=1)])
    assert placed.rows([name], np.array([0, 1])).shape == (2, GROUP_BLOCKS[name].width)
