import pytest

from evaluation.cases import figures, found, isolated, page, true
from sketchd_training.evaluation.classes import ClassScore
from sketchd_training.evaluation.comparison import Absent
from sketchd_training.evaluation.confidence import Band, Trade, calibration, calibration_error, trades
from sketchd_training.evaluation.results import Evaluation


def test_isolated_figures_keep_none_apart_from_the_classes():
    symbols = [isolated("a", "a"), isolated("a", "a"), isolated("a", "b"), isolated("b", None)]
    others = [isolated("none", None), isolated("none", "text"), isolated("text", None), isolated("none", "a")]
    assert figures(*symbols, *others) == {
        "accuracy": 0.5,
        "class_mean_accuracy": 0.3333,
        "none_rejected": 0.75,
    }


def test_a_symbol_needs_its_label_and_exactly_its_strokes():
    truth = [true("a", 0, 1), true("b", 2), true("c", 3, 4), true("d", 5)]
    reading = [found("a", 1, 0), found("x", 2), found("c", 3), found("c", 4), found("y", 6)]
    result = Evaluation([page(truth, reading)])
    assert result.figures == {"recall": 0.25, "precision": 0.2, "strokes": 0.6667, "pages": 0}
    assert result.confusions == {
        "a": {"a": 1},
        "b": {"x": 1},
        "c": {Absent.MISGROUPED: 1},
        "d": {Absent.NOTHING: 1},
        Absent.MISGROUPED: {"c": 2},
        Absent.NOTHING: {"y": 1},
    }


def test_text_and_wires_count_by_stroke_alone():
    truth = [true("a", 0), true("text", 1, 2), true("wire", 3, 4)]
    reading = [found("a", 0), found("text", 1), found("wire", 2, 3), found("wire", 4)]
    assert figures(page(truth, reading)) == {
        "recall": 1,
        "precision": 1,
        "strokes": 0.8,
        "pages": 1,
        "text_as_symbol": 0,
    }
    assert figures(page(truth, [found("a", 1)]))["text_as_symbol"] == 0.5


def test_symbols_on_parts_of_one_stroke():
    def halves(first, second):
        return [found(first, 0, parts=((0, 0, 1),)), found(second, 0, parts=((0, 1, 2),))]

    assert figures(page([true("a", 0)], halves("a", "a"))) == {
        "recall": 1,
        "precision": 1,
        "strokes": 1,
        "pages": 1,
    }
    assert figures(page([true("b", 0), true("a", 0)], halves("c", "a"))) == {
        "recall": 0.5,
        "precision": 0.5,
        "strokes": 0,
        "pages": 0,
    }


@pytest.mark.parametrize(
    ("source_strokes", "ends", "share"),
    [
        ((0, 1, 2), {"source": 7, "target": 8}, 1),
        ((0, 1), {"source": 7, "target": 8}, 0),
        ((0, 1, 2, 3), {"source": 8, "target": 7}, 0),
        ((0, 1, 2, 3), {"source": 7}, 0),
    ],
    ids=["most of the end", "half of the end", "reversed", "one end"],
)
def test_links(source_strokes, ends, share):
    truth = [true("box", 0, 1, 2, 3, id="p"), true("box", 4, id=0), true("arrow", 5, source="p", target=0)]
    reading = [found("oval", *source_strokes, id=7), found("box", 4, id=8), found("arrow", 5, id=9, **ends)]
    assert figures(page(truth, reading))["links"] == share


def test_a_link_counts_only_if_it_was_found_and_the_truth_has_its_ends():
    truth = [true("box", 0, id=0), true("arrow", 1, source=0, target=0), true("arrow", 2, source=0, target=9)]
    assert "links" not in figures(page(truth, [found("box", 0), found("arrow", 2, id=1)]))


def test_renaming_applies_once_to_both_sides():
    rename = {"a": "b", "b": "c", "x": "b"}
    result = Evaluation([page([true("a", 0), true("b", 1)], [found("x", 0), found("a", 1)], rename)])
    assert result.confusions == {"b": {"b": 1}, "c": {"b": 1}}
    assert figures(isolated("a", "x", rename=rename))["accuracy"] == 1


def test_figures_with_nothing_to_count_are_left_out():
    assert figures(isolated("none", None)) == {"none_rejected": 1}
    assert figures(page([], [])) == {"pages": 1}
    assert figures(page([true("a", 0)], [])) == {"recall": 0, "precision": 0, "strokes": 0, "pages": 0}


def test_a_mixture_has_the_figures_of_each_kind_and_pools_the_classes():
    alone, on_page = isolated("a", "b", writer="ann"), page([true("a", 0)], [found("a", 0)])
    result = Evaluation([on_page, alone])
    assert result.figures == figures(alone) | figures(on_page)
    assert result.classes == [ClassScore("a", 2, 1, 1), ClassScore("b", 0, 1, 0)]
    assert [(w.writer, w.figures) for w in result.writers] == [
        ("ann", figures(alone)),
        (None, figures(on_page)),
    ]


def test_calibration_and_trade():
    answers = [("a", 1.0), ("a", 1.0), ("b", 1.0), ("a", 0.25), (None, 0)]
    outcomes = Evaluation([isolated("a", *answer) for answer in answers]).outcomes
    bands = calibration(outcomes)
    assert bands == [Band(1, 0.25, 1), Band(3, 1, 2 / 3)]
    assert calibration_error(bands) == pytest.approx((0.75 + 3 * (1 / 3)) / 4)
    assert trades(outcomes, [0.25, 0.3]) == [Trade(0.25, 3, 1), Trade(0.3, 2, 1)]
