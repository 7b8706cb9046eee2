"""Synthetic ink is repeatable, varied and truly labelled."""

from dataclasses import replace

import numpy as np
import pytest

from sketchd.ink.drawing import NO_SYMBOL, TEXT, Stroke
from sketchd.ink.lines import format_line
from sketchd_training.synthesis.arrows import arrow
from sketchd_training.synthesis.author import Author
from sketchd_training.synthesis.connectors import CONNECTORS
from sketchd_training.synthesis.curves import bounds, bow, curve_of, evenly, ink_per_diagonal
from sketchd_training.synthesis.diagrams import diagram, synthetic_pages
from sketchd_training.synthesis.doodles import doodle, non_symbols, picture, tap, writing
from sketchd_training.synthesis.hand import Hand
from sketchd_training.synthesis.handwriting import Penmanship
from sketchd_training.synthesis.items import Item, page_of
from sketchd_training.synthesis.open_ink import OpenInk
from sketchd_training.synthesis.open_shapes import open_doodle, open_shape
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


@pytest.mark.parametrize(
    ("make", "amount"), [(synthetic_shapes, 2), (synthetic_pages, 200), (non_symbols, 9)]
)
def test_the_seed_decides_the_ink(make, amount):
    first, again, other = (list(map(format_line, make(amount, seed))) for seed in (1, 1, 2))
    assert first == again != other


@pytest.fixture(scope="module")
def pages():
    return list(synthetic_pages(6000))


def test_pages_have_every_label_and_each_stroke_is_in_one_symbol(pages):
    assert {symbol.label for page in pages for symbol in page.symbols} == {*OUTLINES, TEXT, NO_SYMBOL}
    for page in pages:
        members = [index for symbol in page.symbols for index in symbol.strokes]
        assert sorted(members) == [*range(len(page.strokes))]
        for stroke in page.strokes:
            Stroke.from_channels(stroke.channels())


def test_most_strokes_are_handwriting_but_many_pages_are_one_shape(pages):
    written = sum(len(symbol.strokes) for page in pages for symbol in page.symbols if symbol.label == TEXT)
    assert 0.6 < written / sum(len(page.strokes) for page in pages) < 0.85
    assert np.mean([len(page.symbols) == 1 and page.symbols[0].label in OUTLINES for page in pages]) > 0.15


def test_late_strokes_come_after_what_was_drawn_in_between():
    shaft, head, word = np.array([0, 5j]), np.array([4j - 1, 5j, 4j + 1]), np.array([2, 3 + 1j])
    page = page_of([Item(TEXT, [word], when=1), Item("arrow", [shaft, head], late=1, delay=2)])
    assert [(symbol.label, symbol.strokes) for symbol in page.symbols] == [("arrow", (0, 2)), (TEXT, (1,))]
    assert curve_of(page.strokes[2]).tolist() == head.tolist()


@pytest.mark.parametrize(
    ("label", "route"),
    [
        ("line", bow(0, 9, 0.02)),
        ("arc", bow(0, 9, 0.3)),
        ("curve", np.linspace(0, 9, 50) + 1j * np.sin(np.linspace(0, 6, 50))),
        ("polyline", np.array([0, 5, 5 + 4j])),
    ],
)
def test_a_connector_is_labelled_by_its_form(label, route, rng):
    assert Author(rng).connector(route).label == label


@pytest.mark.parametrize(("label", "has_inflection"), [("arc", False), ("curve", True)])
def test_only_a_curve_bends_both_ways(label, has_inflection, rng):
    for _ in range(100):
        bends = np.diff(np.unwrap(np.angle(np.diff(CONNECTORS[label](rng)))))
        assert (min(bends[bends > 0].sum(), -bends[bends < 0].sum()) > 0.2) == has_inflection


@pytest.mark.parametrize("has_two_heads", [False, True])
def test_an_arrow_has_barbs_only_at_its_heads(has_two_heads, rng):
    for _ in range(100):
        points = np.concatenate(arrow(np.array([0, 10 + 0j]), 1, rng, has_two_heads))
        at_tail, at_tip = (np.ptp(points[np.abs(points - end) < 2.5].imag) > 0.2 for end in (0, 10))
        assert (at_tail, at_tip) == (has_two_heads, True)


def test_real_shapes_that_are_unfinished_or_filled_are_left_out(rng):
    squares = {
        "amssymb:square": [[SQUARE], [SQUARE[:3]], [np.tile(SQUARE, 3)]],
        "wasysym:Square": [],
        "wasysym:Box": [],
    }
    ink = OpenInk({"detexify": {word: {"": drawings} for word, drawings in squares.items()}})
    assert {len(open_shape("rectangle", ink, rng)[0]) for _ in range(20)} == {len(SQUARE)}


def test_real_doodles_that_are_plain_shapes_are_not_taught_as_no_symbol(rng):
    window = [SQUARE, np.array([0.5, 0.5 + 1j]), np.array([0.5j, 1 + 0.5j])]
    doodles = {"house": [window, [SQUARE]], "spreadsheet": [[*window, SQUARE]]}
    ink = OpenInk({"quickdraw": {word: {"": drawings} for word, drawings in doodles.items()}})
    assert {len(open_doodle(ink, rng)) for _ in range(20)} == {len(window)}


def test_zigzags_and_waves_have_less_ink_than_scribbles(rng):
    paths = [CONNECTORS[label](rng) for label in ("polyline", "curve") for _ in range(300)]
    assert np.percentile([ink_per_diagonal([path]) for path in paths], 99) < 3.3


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
        symbols = [each for each in diagram(rng).isolated() if each.word != TEXT]
        inks = [[curve_of(stroke) for stroke in symbol.strokes] for symbol in symbols]
        for symbol, ink in zip(symbols, inks, strict=True):
            if symbol.word == "arrow":
                near = [
                    gaps(ink, other).min() < 0.25 * abs(bounds(ink)[1]) for other in inks if other is not ink
                ]
                reaches.append(sum(near) >= 2)
    assert np.mean(reaches) > 0.85
