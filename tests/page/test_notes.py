"""The bundled model on the things that notes are made of, in synthetic ink."""

import numpy as np
import pytest

import sketchd
from sketchd.features.neighbourhoods import AFTER
from sketchd.features.pieces import cut, measure, times_ms
from sketchd.features.sheet import Sheet
from sketchd.ink.drawing import Stroke
from sketchd.model.scoring import Model
from sketchd.page.reading.estimation import ContextEstimator
from sketchd_training.synthesis.curves import bounds, stroke_of
from sketchd_training.synthesis.diagrams import diagram
from sketchd_training.synthesis.hand import Hand
from sketchd_training.synthesis.handwriting import Penmanship
from sketching import Heard, oval, polyline

ALONG = np.linspace(0, 1, 90)


def written(text, left=0j, seed=0):
    """Capitals are 1 high, and the middle of the left edge is at `left`."""
    rng = np.random.default_rng(seed)
    curves = Penmanship.random(rng).write(text.splitlines(), rng)
    return [stroke_of(curve + left + bounds(curves)[1].real / 2) for curve in curves]


def drawn(paths, seed, size=None):
    """By a fairly steady hand."""
    rng, paths = np.random.default_rng(seed), [np.array(path, complex) for path in paths]
    return [stroke_of(Hand(0.4, 0.008, 0).trace(path, size or abs(bounds(paths)[1]), rng)) for path in paths]


def shapes_in(symbols):
    return [symbol for symbol in symbols if symbol.label != "text"]


def labels_of(strokes):
    return [symbol.label for symbol in shapes_in(sketchd.recognize(strokes))]


def test_a_lone_circle_is_an_ellipse_at_once_and_a_letter_when_a_word_grows_around_it():
    page = sketchd.Page()
    page.add(oval(0.4, 0.5))
    assert [symbol.label for symbol in page.symbols] == ["ellipse"]
    for stroke in written("THER", left=0.6):
        page.add(stroke)
    assert {symbol.label for symbol in page.symbols} == {"text"}


@pytest.mark.parametrize("seed", range(5))
def test_a_circle_is_judged_by_its_size_against_the_writing(seed):
    def between_words(radius):
        first = written("from", seed=seed)
        left = max(stroke.xy[:, 0].max() for stroke in first) + 0.5
        circle = oval(radius, radius, centre=left + radius)
        return labels_of([*first, circle, *written("to here", left + 2 * radius + 0.5, seed)])

    assert (between_words(0.4), between_words(2.5)) == ([], ["ellipse"])


def test_plain_handwriting_has_hardly_a_shape_scored(monkeypatch):
    lines = "the quick brown fox\njumps over the lazy dog\nand runs far away"
    pages, scored, score = [written(lines, seed=seed) for seed in range(4)], [], Model.shapes
    monkeypatch.setattr(Model, "shapes", lambda model, groups: scored.append(1) or score(model, groups))
    assert [labels_of(page) for page in pages] == [[]] * 4
    assert len(scored) < 0.15 * sum(map(len, pages))


def test_estimates_kept_up_through_edits_are_those_of_the_finished_page(bundled):
    strokes = diagram(np.random.default_rng(3)).strokes[:60]
    pieces = cut(strokes, range(60), "strokes")

    def laid(batch):
        estimator = ContextEstimator(bundled, sheet := Sheet())
        for some in (pieces[at : at + batch] for at in range(0, 60, batch)):
            estimator.update(sheet.add(measure(some, "strokes"), times_ms(some)))
        return estimator

    def agreement(one, other, units):
        """A value that is rounded may fall either way."""
        assert np.abs(one.context.writing[units] - other.context.writing[units]).max() <= 1
        return np.isclose(one.context.roles[units], other.context.roles[units], atol=0.01).all(axis=1).mean()

    stepwise = laid(1)
    assert agreement(stepwise, laid(60), list(range(1, 61))) > 0.95
    erased, sheet = {20, 21, 60 - AFTER}, stepwise.context.sheet
    stepwise.update(sheet.remove(erased), erased)
    afresh, remaining = ContextEstimator(bundled, sheet), sheet.around(sheet.last, 60)
    afresh.update(remaining)
    assert agreement(stepwise, afresh, remaining) > 0.95


@pytest.mark.parametrize("degrees", [20, 30, 45, -25, -40, 60])
@pytest.mark.parametrize("aspect", [1.5, 3])
def test_a_rectangle_at_any_angle(degrees, aspect):
    path = np.array([0, aspect, aspect + 1j, 1j, 0]) * np.exp(1j * np.radians(degrees))
    assert [labels_of(drawn([path], seed)) for seed in range(3)] == [["rectangle"]] * 3


@pytest.mark.parametrize(
    ("paths", "labels", "keys"),
    [
        ([[0, 22, 22 + 1j, 1j, 0]], {"rectangle"}, {}),
        ([[1j, 3 + 1j, 2.3, 0.7, 1j]], {"polygon"}, {}),
        ([[0, 1.2j, 2.4 + 1.2j, 1.5, 0]], {"polygon"}, {}),
        ([np.arange(10) + 1.3j * (np.arange(10) % 2)], {"polyline"}, {}),
        ([ALONG + 0.13j * np.sin(4 * np.pi * ALONG)], {"curve"}, {}),
        ([ALONG + 3j * (ALONG - 0.5) ** 2], {"curve", "arc"}, {}),
        ([[0, 8j], [0.6 + 7j, 8j, -0.6 + 7j], [0.6 + 1j, 0, -0.6 + 1j]], {"arrow"}, {"heads": 2}),
        ([[0, 8], [7 + 0.6j, 8, 7 - 0.6j]], {"arrow"}, {"heads": 1}),
    ],
    ids=["thin", "trapezoid", "right trapezoid", "zigzag", "wave", "parabola", "two heads", "one head"],
)
def test_shapes_that_users_of_note_apps_ask_for(paths, labels, keys):
    for seed in range(4):
        (symbol,) = sketchd.recognize(drawn(paths, seed, size=min(abs(bounds([np.array(paths[0])])[1]), 9)))
        assert symbol.label in labels
        assert len(symbol.strokes) == len(paths)
        assert {key: getattr(symbol.geometry, key) for key in ("kind", *keys)} == {
            "kind": symbol.label
        } | keys


@pytest.mark.parametrize("dashes", [5, 12, 40])
@pytest.mark.parametrize("heading", [1, 1j, -0.6 + 0.8j])
def test_a_dashed_line_is_one_symbol_until_a_dash_is_erased(bundled, dashes, heading):
    heard = Heard(bundled, drawn([[at * heading, (at + 0.6) * heading] for at in range(dashes)], 0, size=1))
    assert [(each.label, len(each.strokes)) for each in heard.symbols.values()] == [("line", dashes)]
    heard.erase([1])
    assert all(1 not in symbol.strokes for symbol in heard.symbols.values())


def test_a_dashed_line_says_so_and_is_classified_whole():
    dashes = drawn([[at, at + 0.6] for at in range(9)], 0, size=1)
    for symbol in *sketchd.recognize(dashes), sketchd.classify(dashes):
        assert (symbol.label, symbol.geometry.dashed) == ("line", True)


@pytest.mark.parametrize("turn", [1, 1j, -1])
def test_no_arrow_without_a_head_at_its_end(turn):
    junction = [np.array([0, 8]) * turn, np.array([8 - 1.8j, 8 + 1.8j]) * turn]
    halfway = [np.array([0, 10]) * turn, np.array([4.3 + 0.5j, 5.2, 4.3 - 0.5j]) * turn]
    for seed in range(3):
        assert labels_of(drawn(junction, seed)) == ["line", "line"]
        assert labels_of(drawn(halfway, seed)) in (["line"], ["line", "polyline"])


def test_a_number_beside_an_arrow_is_no_part_of_it():
    arrow = [polyline(0, 6j), polyline(-0.5 + 5.2j, 6j, 0.5 + 5.2j)]
    one = polyline(0.5 + 2.4j, 0.85 + 2j, 0.85 + 3j)
    assert [(each.label, each.strokes) for each in shapes_in(sketchd.recognize([*arrow, one]))] == [
        ("arrow", (0, 1))
    ]


def test_a_matrix_of_noughts_and_ones_is_writing():
    angles = 2 * np.pi * ALONG

    def digit(row, column):
        one, nought = [-0.3 - 0.1j, 0.1 - 0.5j, 0.5j], -0.3 * np.sin(angles) - 0.5j * np.cos(angles)
        return stroke_of(1.9 * column + 1.7j * row + np.array(one if row == column else nought))

    assert labels_of([digit(row, column) for row in range(4) for column in range(4)]) == []


@pytest.mark.parametrize("tremor", [0, 0.002])
@pytest.mark.parametrize(
    "path", [[0, 1 + 0.3j], [0, 1, 1 + 0.6j, 0.6j, 0], np.exp(2j * np.pi * ALONG) / 2, [0, 1, 0.5 - 0.8j, 0]]
)
def test_holding_the_pen_still_at_the_end_changes_nothing(path, tremor):
    (stroke,) = drawn([path], 0)
    held = stroke.xy[-1] + np.random.default_rng(0).normal(0, tremor, (400, 2))
    (before,), (after,) = (
        sketchd.recognize([Stroke(xy)]) for xy in (stroke.xy, np.vstack((stroke.xy, held)))
    )
    assert after.label == before.label
    assert after.geometry.vertices or after.geometry.centre
    points = [each.geometry.vertices or each.geometry.centre for each in (before, after)]
    assert np.abs(np.subtract(*points)).max() < 0.02


def test_confidence_follows_the_ink_that_comes_later(bundled, monkeypatch):
    page, events = sketchd.Page(), []
    page.add(oval())
    (sure,) = page.symbols
    judge = Model.judge
    monkeypatch.setattr(Model, "judge", lambda *args: (was := judge(*args))._replace(confidence=was[1] * 0.6))
    page.on_event = events.append
    page.add(oval(centre=9))
    assert page.symbols[0].id == sure.id
    assert page.symbols[0].confidence == pytest.approx(0.6 * sure.confidence, abs=0.05)
    assert page.symbols[0] in events


@pytest.mark.parametrize("count", [2, 3, 5])
@pytest.mark.parametrize("gap", [0.6, 3])
def test_circles_with_no_writing_in_sight_are_not_noughts(count, gap):
    ring = -np.sin(6.4 * ALONG) - 1j * np.cos(6.4 * ALONG)
    assert (
        labels_of(drawn([ring + at * (2 + gap) for at in range(count)], 0, size=2.5)) == ["ellipse"] * count
    )


def test_a_line_beside_a_box_is_no_number():
    assert labels_of(drawn([[0, 2j], [1.5, 4, 4 + 2j, 1.5 + 2j, 1.5]], 0)) == ["line", "rectangle"]
