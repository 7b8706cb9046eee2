"""Taught symbols and corrections, on synthetic ink."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from sketchd.ink.drawing import Drawing, Stroke
from sketchd.model.examples import Example
from sketchd.model.folder import load_model
from sketchd.model.taught import Taught
from sketchd.page.whole import read_isolated, read_page
from sketchd_training.synthesis.curves import stroke_of
from sketchd_training.synthesis.doodles import doodle
from sketchd_training.synthesis.handwriting import Penmanship
from sketching import Heard, box, hand_drawn, house, oval, pigtail, polyline

RELEASED = Path(__file__).parents[1] / "model" / "released" / "0.1.0"
GESTURES = {
    "right": [polyline(0, 1)],
    "left": [polyline(0, -1)],
    "down": [polyline(0, 1j)],
    "up": [polyline(0, -1j)],
    "clockwise": [oval()],
    "anticlockwise": [oval(turns=-1)],
}


def teach(model, examples):
    drawings = (Example(Path(), Drawing(strokes, label)) for label, strokes in examples.items())
    return replace(model, taught=Taught().plus(drawings, "strokes"))


def on_page(model, strokes):
    return [(symbol.label, symbol.strokes) for symbol in read_page(model, Drawing(strokes))]


def alone(model, *inks, **options):
    return [[each.label for each in found] for found in read_isolated(model, map(Drawing, inks), **options)]


def moved(strokes, x, scale=1):
    return [Stroke(stroke.xy * scale + (x, 0)) for stroke in strokes]


@pytest.mark.parametrize("label", GESTURES)
def test_labels_may_differ_only_in_direction_and_win_over_the_bundled_shape(bundled, label):
    model = teach(bundled, {name: hand_drawn(strokes, seed=100) for name, strokes in GESTURES.items()})
    inks = [hand_drawn(GESTURES[label], seed) for seed in range(20)]
    assert alone(model, *inks) == [[label]] * 20
    assert [on_page(model, ink) for ink in inks] == [[(label, (0,))]] * 20


@pytest.mark.parametrize("taught_tremor", [0, 0.002, 0.01])
@pytest.mark.parametrize("tremor", [0, 0.002, 0.01])
def test_a_swipe_may_be_ruled_shaky_or_slanted(bundled, taught_tremor, tremor):
    rng, headings = np.random.default_rng(0), {"right": 1, "left": -1, "down": 1j, "up": -1j}

    def swipe(heading, shake):
        return [Stroke(polyline(0, heading, points=40).xy + rng.normal(0, shake, (40, 2)))]

    model = teach(bundled, {label: swipe(heading, taught_tremor) for label, heading in headings.items()})
    for label, heading in headings.items():
        inks = [swipe(heading * np.exp(1j * np.radians(slant)), tremor) for slant in (-15, -7, 0, 2, 15)]
        assert alone(model, *inks) == [[label]] * 5
    assert alone(model, swipe(1 + 1j, tremor)) == [["line"]]


@pytest.mark.parametrize("start", range(8))
def test_a_circle_may_begin_anywhere(bundled, start):
    model, angles = teach(bundled, GESTURES), np.linspace(0, 2 * np.pi, 80)
    circles = ([stroke_of(np.exp(1j * (start * np.pi / 4 + way * angles)))] for way in (1, -1))
    assert alone(model, *circles) == [["clockwise"], ["anticlockwise"]]


def test_a_swipe_is_not_taken_for_its_reverse_even_if_that_is_untaught(bundled):
    model = teach(bundled, {"right": GESTURES["right"]})
    assert alone(model, *(hand_drawn(GESTURES["left"], seed) for seed in range(10))) == [["line"]] * 10


def test_taught_symbols_are_cut_out_from_among_shapes(bundled):
    model = teach(bundled, {"house": house(), "pigtail": pigtail()} | GESTURES)
    inks = house(), box(), pigtail(), house()
    page = [stroke for at, ink in enumerate(inks) for stroke in moved(hand_drawn(ink, seed=at), 2.2 * at)]
    expected = [("house", (0, 1, 2)), ("rectangle", (3, 4, 5, 6)), ("pigtail", (7,)), ("house", (8, 9, 10))]
    assert on_page(model, page) == expected
    assert on_page(model, moved(page, 5000, scale=300)) == expected


def test_swipes_that_stand_apart_are_found_on_a_page(bundled):
    labels = "right", "up", "left", "down"
    page = [moved(hand_drawn(GESTURES[label], seed=at), 3 * at)[0] for at, label in enumerate(labels)]
    assert on_page(teach(bundled, GESTURES), page) == [(label, (at,)) for at, label in enumerate(labels)]


def test_other_ink_is_rejected(bundled):
    model, rng = teach(bundled, {"house": house(), "pigtail": pigtail()}), np.random.default_rng(0)
    words = [Penmanship.random(rng).write(["hello"], rng) for _ in range(30)]
    inks = [[*map(stroke_of, curves)] for curves in (*words, *(doodle(rng) for _ in range(30)))]
    assert sum(found in (["house"], ["pigtail"]) for found in alone(model, *inks)) <= 1
    assert all(alone(model, *inks, reject=False))


def test_letters_that_are_like_gestures_seldom_count_inside_a_word(bundled):
    model, rng = teach(bundled, GESTURES), np.random.default_rng(1)
    pages = [[*map(stroke_of, Penmanship.random(rng).write(["fill tool"], rng))] for _ in range(10)]
    by_themselves = alone(model, *([stroke] for page in pages for stroke in page))
    in_words = [label for page in pages for label, _ in on_page(model, page)]
    assert 4 * sum(map(GESTURES.__contains__, in_words)) < sum(
        found[0] in GESTURES for found in by_themselves if found
    )


@pytest.mark.parametrize(
    ("for_gestures", "model_is_sure", "matches"),
    [(False, False, True), (True, False, False), (False, True, False)],
)
def test_a_weak_match_is_no_gesture_and_displaces_no_sure_shape(
    bundled, for_gestures, model_is_sure, matches
):
    model, own = teach(bundled, {"house": house()}), np.zeros((2, len(bundled.labels)))
    own[:, 0] = model_is_sure
    gains = model.judge_matches(np.array([[0.3], [3.0]]), own, for_gestures=for_gestures).log_gain
    assert (gains.max(axis=1) > 0).tolist() == [matches, True]


def test_a_swipe_may_be_20_degrees_off_as_a_gesture(bundled):
    heard = Heard(teach(bundled, {"right": [polyline(0, 1)]}), mode="gesture")
    assert [symbol.label for symbol in heard.add(polyline(0, np.exp(0.35j))).found] == ["right"]


def test_a_match_of_all_the_ink_wins_over_its_taught_parts(bundled):
    cross = [polyline(0, 1), polyline(0.5 - 0.5j, 0.5 + 0.5j)]
    model = teach(bundled, GESTURES | {"cross": cross})
    assert [on_page(model, hand_drawn(cross, seed)) for seed in range(10)] == [[("cross", (0, 1))]] * 10


@pytest.mark.parametrize("preset", ["default", "jiang-sun", "arandjelovic-sezgin"])
def test_examples_are_found_on_a_page_under_any_preset(preset):
    model, inks = load_model(RELEASED / preset), {"house": house(), "pigtail": pigtail()}
    examples = (Example(Path(), Drawing(ink, f"own {label}")) for label, ink in inks.items())
    model = replace(model, taught=Taught().plus(examples, model.manifest.recipe.units))
    page = [*hand_drawn(house(), seed=0), *moved(hand_drawn(pigtail(), seed=1), 3)]
    assert on_page(model, page) == [("own house", (0, 1, 2)), ("own pigtail", (3,))]


def test_teaching_none_silences_a_shape(bundled):
    model, circle = teach(bundled, {"none": [oval()]}), hand_drawn([oval()], seed=0)
    assert alone(bundled, circle) == alone(model, circle, reject=False) == [["ellipse"]]
    assert alone(model, circle, box()) == [[], ["rectangle"]]
    assert "ellipse" not in dict(on_page(model, circle))


def test_the_newer_label_wins_for_the_same_ink(bundled):
    assert alone(teach(bundled, {"old": house(), "new": house()}), house()) == [["new"]]


def test_a_page_that_rules_out_a_taught_label_gets_the_shape(bundled):
    heard = Heard(teach(bundled, GESTURES), labels=["ellipse"])
    assert [symbol.label for symbol in heard.add(oval()).found] == ["ellipse"]


def test_a_correction_regroups_and_ends_when_one_of_its_strokes_is_erased(bundled):
    reader = Heard(bundled, [*box(), oval(centre=5)])

    def reading():
        return sorted((symbol.label, symbol.strokes) for symbol in reader.symbols.values())

    reader.correct([3, 4], "star")
    assert ("star", (3, 4)) in reading()
    assert all(set(strokes) <= {0, 1, 2} for label, strokes in reading() if label != "star")
    reader.erase([4])
    assert reading() == [("rectangle", (0, 1, 2, 3))]
