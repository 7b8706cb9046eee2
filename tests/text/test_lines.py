import numpy as np
import pytest

from sketchd.text.lines import split_lines
from sketchd.text.picture import HEIGHT, draw
from text.lettering import LINE_SPACING, line, turned, written


@pytest.mark.parametrize("degrees", [0, -8, 6])
def test_lines_are_found_at_a_slope_and_in_any_order_of_drawing(degrees):
    texts = "the quick brown fox", "jumping, highly", "over", "i = i + 1"
    lines = [turned(line(text, row * LINE_SPACING), degrees) for row, text in enumerate(texts)]
    strokes = [xy for each in lines for xy in each]
    found = split_lines([strokes[i] for i in np.random.default_rng(0).permutation(len(strokes))])
    assert [set(map(id, each)) for each in found] == [set(map(id, each)) for each in lines]


@pytest.mark.parametrize("text", ["i", "mini", "a = b", "Typing?", "x;", "-"])
def test_dots_bars_and_tails_make_no_line(text):
    assert len(split_lines(written(text))) == 1


def test_an_exponent_stays_on_its_line():
    assert len(split_lines(line("ax") + [0.7 * xy + (40, -18) for xy in line("2")])) == 1


def test_a_picture_has_black_ink_on_white_and_grey_padding():
    picture = draw(written("HI"))
    assert picture.shape == (HEIGHT, 320)
    assert (picture.min(), picture[0, 0], picture[0, -1]) == (-1, 1, 0)


def test_a_picture_does_not_depend_on_units_origin_or_sampling():
    strokes = turned(written("level with me"), 3)
    halved = [np.repeat(xy, 2, axis=0) for xy in strokes]
    other = [((xy[:-1] + xy[1:]) / 2) * 0.001 - 7 for xy in halved]
    assert np.abs(draw(strokes) - draw(other)).mean() < 0.01
