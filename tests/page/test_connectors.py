"""The bundled model on arrows and boxes that are drawn in parts, in synthetic ink."""

import numpy as np
import pytest

import sketchd
from sketching import assert_same_reading, polyline


def box(corner, width=6, height=3):
    return polyline(*(corner + each for each in (0, width, width + 1j * height, 1j * height, 0)))


def head(tip, heading, size=0.5):
    return polyline(*(tip + heading * size * np.array([-1 + 0.6j, 0, -1 - 0.6j])))


def read(*strokes):
    """The same, whether the page is read stroke by stroke or once it is finished."""
    page = sketchd.Page()
    for stroke in strokes:
        page.add(stroke)
    assert_same_reading(page.symbols, finished := sketchd.recognize(strokes))
    return [(each.label, each.strokes) for each in finished]


def test_a_leg_that_was_drawn_long_before_joins_its_arrow():
    first, second = polyline(6 + 1.5j, 14 + 1.5j), polyline(14 + 1.5j, 14 + 8j)
    symbols = read(box(0), first, box(11 + 8j), box(8j), second, head(14 + 8j, 1j))
    assert ("arrow", (1, 4, 5)) in symbols


def test_a_head_that_is_added_at_the_very_end_joins_its_shaft():
    others = [box(10 + 5j * row) for row in range(4)]
    assert ("arrow", (1, 7)) in read(box(0), polyline(3 + 3j, 3 + 8j), box(8j), *others, head(3 + 8j, 1j))


def test_a_box_whose_sides_are_drawn_between_other_shapes_is_one():
    sides = [polyline(0, 6), polyline(6, 6 + 3j), polyline(6 + 3j, 3j, 0)]
    assert ("rectangle", (0, 2, 4)) in read(sides[0], box(10), sides[1], box(10 + 6j), sides[2])


def test_an_arrow_that_merges_into_another_stays_apart_from_it():
    short = polyline(3 + 3j, 3 + 5j), head(3 + 5j, 1j)
    back = polyline(6 + 12j, 14 + 12j, 14 + 3.8j, 3 + 3.8j), head(3 + 3.8j, -1)
    symbols = read(box(0), *short, box(5j), box(10.5j), *back)
    assert [strokes for label, strokes in symbols if label == "arrow"] == [(1, 2), (5, 6)]


@pytest.mark.parametrize("labels", [["line", "rectangle"], ["arrow"]])
def test_a_completed_arrow_heeds_the_labels_that_a_page_allows(labels):
    page = sketchd.Page(labels=labels)
    for stroke in polyline(6, 14), box(11 + 8j), box(8j), polyline(14, 14 + 8j), head(14 + 8j, 1j):
        page.add(stroke)
    assert {each.label for each in page.symbols} == set(labels)
