"""Synthetic ink is repeatable, varied and truly labelled."""

from dataclasses import replace

import numpy as np
import pytest

from sketchd.ink.drawing import NO_SYMBOL, TEXT, Stroke
from sketchd.ink.lines import format_line
from sketchd_training.synthesis.curves import bounds, curve_of, evenly
from sketchd_training.synthesis.diagrams import diagram, synthetic_pages
from sketchd_training.synthesis.doodles import doodle, picture, tap, writing
from sketchd_training.synthesis.hand import Hand
from sketchd_training.synthesis.handwriting import Penmanship
from sketchd_training.synthesis.planning import plan
from sketchd_training.synthesis.shapes import OUTLINES, synthetic_shapes

SQUARE = np.array([0, 1, 1 + 1j, 1j, 0])


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def gaps(curves, others):
    """From points along the first curves to the nearest of the others."""
    points, targets = (np.concatenate([evenly(curve, 200) for curve in each]) for each in (curves, others))
    return np.abs(points[:, None] - targets).min(axis=1)


@pytest.mark.parametrize(("make", "amount"), [(synthetic_shapes, 2), (synthetic_pages, 200)])
def test_the_seed_decides_the_ink(make, amount):
    first, again, other = (list(map(format_line, make(amount, seed))) for seed in (1, 1, 2))
    assert first == again != other


def test_pages_have_every_label_and_each_stroke_is_in_one_symbol():
    pages = list(synthetic_pages(5000))
    assert {symbol.label for page in pages for symbol in page.symbols} == {*OUTLINES, TEXT, NO_SYMBOL}
    for page in pages:
        assert [index for symbol in page.symbols for index in symbol.strokes] == [*range(len(page.strokes))]
        for stroke in page.strokes:
            Stroke.from_channels(stroke.channels())


@pytest.mark.parametrize("make", [doodle, picture, tap, writing])
def test_ink_that_is_no_symbol_is_finite(make, rng):
    assert all(np.isfinite(np.concatenate(make(rng))).all() for _ in range(100))


def test_a_square_is_drawn_from_any_corner_either_way_in_one_to_four_strokes(rng):
    plans = [plan([SQUARE], rng, lifts=0.5) for _ in range(200)]
    assert {len(strokes) for strokes in plans} >= {1, 2, 3, 4}
    loops = [strokes[0] for strokes in plans if len(strokes) == 1]
    assert {np.abs(SQUARE[:4] - loop[0]).argmin() for loop in loops} == {0, 1, 2, 3}
    assert {np.sign((loop[:-1].conj() * loop[1:]).imag.sum()) for loop in loops} == {-1, 1}
    assert all(gaps([SQUARE], strokes).mean() < 0.04 for strokes in plans)


def test_a_shakier_hand_strays_further_but_keeps_to_the_outline(rng):
    steady, shaky = (
        np.mean([gaps(Hand(unsteadiness, 0.01, 0).draw([SQUARE], rng), [SQUARE]).mean() for _ in range(20)])
        for unsteadiness in (0.3, 1.5)
    )
    assert 2 * steady < shaky < 0.04


def test_joined_up_writing_lifts_the_pen_less_than_print(rng):
    penmanship = Penmanship.random(rng)
    joined, printed = (
        replace(penmanship, script=share, joins=share).write(["come"], rng) for share in (1, 0)
    )
    assert len(joined) < 4 <= len(printed)
    assert printed[0].real.mean() < printed[-1].real.mean()


def test_the_arrows_of_diagrams_reach_other_shapes(rng):
    reaches = []
    for _ in range(15):
        symbols = [each for each in symbols_in(diagram(rng)) if each.word != TEXT]
        inks = [[curve_of(stroke) for stroke in symbol.strokes] for symbol in symbols]
        for symbol, ink in zip(symbols, inks, strict=True):
            if symbol.word == "arrow":
                near = [
                    gaps(ink, other).min() < 0.25 * abs(bounds(ink)[1]) for other in inks if other is not ink
                ]
                reaches.append(sum(near) >= 2)
    assert np.mean(reaches) > 0.85
