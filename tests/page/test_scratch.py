"""Scratching out, on synthetic ink."""

import numpy as np
import pytest

from sketchd.features.boxes import box_of
from sketchd.ink.drawing import Stroke
from sketchd.page.scratch import is_scribble, scratched_out
from sketchd_training.synthesis.scribbles import STYLES, scribble_over


def path(*points):
    return np.array(points, dtype=complex)


def zigzag(start, end, swing, passes):
    return np.linspace(start, end, passes + 1) + swing * (-1) ** np.arange(passes + 1)


def circles(centre, radius, count):
    return centre + radius * np.exp(1j * np.linspace(0, 2 * np.pi * count, 24 * count + 1))


def stroke(points):
    return Stroke(np.column_stack((points.real, points.imag)))


def erased(scribble, *ink, scale=1):
    strokes = [stroke(each * scale) for each in ink]
    return scratched_out(
        stroke(scribble * scale), [(at, each, box_of(each)) for at, each in enumerate(strokes)]
    )


# "nito", 40 by 10, then the dot of its i and the bar of its t.
WORD = [
    path(10j, 0, 2j, 4, 8 + 2j, 8 + 10j),
    path(14, 14 + 10j),
    path(22 - 6j, 22 + 9j, 26 + 10j),
    circles(35 + 5j, 5, 1),
    path(14 - 5j),
    path(19 - 3j, 25 - 3j),
]
ALL_OF_WORD = list(range(len(WORD)))
CORNERS = [-8 - 12j, 48 - 12j, 48 + 18j, -8 + 18j, -8 - 12j]
BOX = path(*CORNERS)
SIDES = [path(*CORNERS[at : at + 2]) for at in range(4)]
OVER_WORD = zigzag(-1 + 5j, 41 + 5j, 6j, 11)


@pytest.mark.parametrize("scale", [1, 1e-4 * np.exp(0.7j), 1e5j, -3 + 2j])
def test_a_word_goes_with_its_dots_and_bars_in_any_unit_and_at_any_angle(scale):
    assert erased(OVER_WORD, *WORD, scale=scale) == ALL_OF_WORD


@pytest.mark.parametrize("style", STYLES)
def test_varied_scribbles_erase_a_word(style):
    rng, xy = np.random.default_rng(0), stroke(np.concatenate(WORD)).xy
    results = [erased(scribble_over(xy, style, rng) @ [1, 1j], *WORD) for _ in range(20)]
    assert results.count(ALL_OF_WORD) >= 18


@pytest.mark.parametrize("box", [[BOX], SIDES])
def test_the_box_round_a_word_stays(box):
    assert erased(OVER_WORD, *WORD, *box) == ALL_OF_WORD
    assert erased(zigzag(-5 + 3j, 45 + 3j, 13j, 11), *WORD, *box) == ALL_OF_WORD  # it nearly fills the box


def test_the_box_stays_when_the_turns_run_over_one_side():
    assert erased(zigzag(-1 + 8j, 41 + 8j, 11j, 11), *WORD, *SIDES) == ALL_OF_WORD


def test_one_letter_goes_alone():
    assert erased(zigzag(30 + 5j, 40 + 5j, 6j, 6), *WORD) == [3]


@pytest.mark.parametrize("box", [[BOX], SIDES])
def test_a_whole_shape_goes_but_the_line_to_it_stays(box):
    line = path(20 - 60j, 20 - 12j)
    assert erased(zigzag(-9 + 3j, 49 + 3j, 17j, 9), *box, line) == list(range(len(box)))


def test_five_passes_across_a_side_erase_its_stroke():
    assert erased(zigzag(10 + 18j, 20 + 18j, 4j, 5), *WORD, BOX) == [len(WORD)]


def test_passes_along_a_line_erase_it():
    assert erased(zigzag(50 - 3j, 50 + 3j, 15, 6), path(0, 100)) == [0]


@pytest.mark.parametrize(
    ("drawn", "ink"),
    [
        pytest.param(OVER_WORD, [], id="on blank paper"),
        pytest.param(OVER_WORD + 14j, WORD, id="under a word"),
        pytest.param(zigzag(-6 + 3j, 46 + 3j, 14j, 15), [BOX], id="shading"),
        pytest.param(circles(20 + 3j, 26, 4), WORD, id="rings round a word"),
        pytest.param(circles(50, 2, 5), [path(0, 100)], id="a junction's dot"),
        pytest.param(zigzag(94, 100, 4j, 7), [path(0, 100)], id="a filled arrowhead"),
        pytest.param(zigzag(50 - 0.5j, 50 + 0.5j, 50, 6), [path(0, 100)], id="a line made bold"),
        pytest.param(zigzag(40, 60, 4j, 8), [path(0, 40), path(60, 100)], id="a resistor"),
        pytest.param(zigzag(40, 60, 8j, 4), [path(0, 100)], id="a W on a line"),
        pytest.param(OVER_WORD, [path(20 - 50j, 20 + 50j)], id="writing across a rule"),
    ],
)
def test_other_ink_erases_nothing(drawn, ink):
    assert erased(drawn, *ink) == []


def test_only_a_stroke_that_goes_to_and_fro_is_a_scribble():
    assert is_scribble(stroke(OVER_WORD))
    for points in path(1), path(*[1] * 9), BOX, np.linspace(0, 9 + 0j), zigzag(0, 100, 2j, 10):
        assert not is_scribble(stroke(points))
