from html.parser import HTMLParser

import pytest

from evaluation.cases import found, ink, isolated, page, true
from sketchd.ink.drawing import Drawing, Stroke
from sketchd_training.evaluation.comparison import Mark, compare
from sketchd_training.evaluation.report.advice import count_stray_symbols, find_needs
from sketchd_training.evaluation.report.matrix import MAX_LABELS, confusion_matrix
from sketchd_training.evaluation.report.mistakes import worst_mislabelled
from sketchd_training.evaluation.report.page import render_report
from sketchd_training.evaluation.report.pictures import Picture
from sketchd_training.evaluation.results import Evaluation


class Report(HTMLParser):
    def __init__(self, *comparisons, subject="a test"):
        super().__init__()
        self.tags, self.attributes, self.texts = [], [], []
        self.feed(render_report(Evaluation(comparisons), subject))

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.attributes += attrs

    def handle_data(self, data):
        self.texts.append(data)


def report_naming(label):
    keys = {"writer": f"{label} writer", "origin": f"{label}.ndjson:3"}
    return Report(
        isolated(label, "z", **keys),
        isolated("z", label),
        isolated(label, None),
        page([true(label, 0, 1)], [found(label, 0)], **keys),
        subject=label,
    )


def test_names_stay_text():
    name = '"><b x="1">R&D $\\frac$ {{ 7 }} é'
    plain, awkward = report_naming("a"), report_naming(name)
    assert awkward.tags == plain.tags
    assert [key for key, _ in awkward.attributes] == [key for key, _ in plain.attributes]
    assert {name, f"{name} writer", f"{name}.ndjson:3"} <= set(awkward.texts)


def test_the_page_needs_nothing_else():
    report = report_naming("a")
    addresses = [value for key, value in report.attributes if key in ("src", "href")]
    assert [address[:5] for address in addresses] == ["data:", "data:"]
    assert not {"script", "link"} & set(report.tags)


@pytest.mark.parametrize(
    ("comparison", "words"),
    [
        (isolated("a", "a"), "No symbol was missed"),
        (isolated("a", None), "The model found no symbol"),
        (isolated("none", "a"), "Words and doodles"),
        (page([], []), "There are none"),
        (page([true("text", 0)], [found("a", 0)]), "where there is none"),
        (compare(Drawing([], "a"), []), "Symbols that were rejected"),
        (compare(Drawing([Stroke.from_points([[3, 3]])], "a"), []), "Symbols that were rejected"),
    ],
    ids=["all right", "no answer", "only none", "blank page", "only text", "no ink", "one point"],
)
def test_the_smallest_evaluations_have_a_report(comparison, words):
    assert words in "".join(Report(comparison).texts)


def test_advice_ranks_classes_by_their_share_missed_and_names_the_cause():
    readings = {
        "new": "bb",
        "b": "bccc",
        "c": ["c", "c", None],
        "fine": ["fine"],
        "none": ["b", None, None, None],
    }
    comparisons = [isolated(word, reading) for word in readings for reading in readings[word]]
    comparisons.append(page([true("d", 0, 1), true("d", 2)], [found("d", 0), found("d", 2), found("d", 3)]))
    result = Evaluation(comparisons, unknown_labels=frozenset({"new"}))
    assert [(need.label, need.cause, need.share_missed) for need in find_needs(result)] == [
        ("new", "unknown", 1),
        ("b", "confused", 3 / 4),
        ("d", "misgrouped", 1 / 2),
        ("c", "rejected", 1 / 3),
        ("none", "accepted", 1 / 4),
    ]
    assert count_stray_symbols(result) == 1


def test_one_bad_class_does_not_crowd_out_the_others():
    surest, rare = isolated("a", "b", 0.99), isolated("c", "b", 0.1)
    gallery = worst_mislabelled(
        [rare, *(isolated("a", "b", 0.8) for _ in range(50)), surest, isolated("a", "a")]
    )
    assert (gallery.shown[0], gallery.shown[-1], gallery.total) == (surest, rare, 52)
    assert len(gallery.shown) == 6 + 1


def test_a_large_matrix_keeps_the_labels_with_mistakes():
    right = [isolated(f"a{index}", f"a{index}") for index in range(200)]
    matrix = confusion_matrix(Evaluation([*right, isolated("y", "z")]))
    assert (len(matrix.columns), matrix.labels_left_out) == (MAX_LABELS, 202 - MAX_LABELS)
    assert matrix.columns[-2:] == ["y", "z"]


def test_a_picture_shows_only_the_part_of_a_stroke_that_a_symbol_holds():
    picture = Picture(ink(1))
    assert picture.all_ink == "M0,0l0,0 500,300 500,-300"
    assert picture.ink_of(Mark("a", frozenset({0}), parts=((0, 1, 2),))) == "M500,300l0,0 500,-300"
