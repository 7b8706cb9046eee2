"""Lessons, with no pen and no clock."""

import pytest

from service.harness import NEVER_MS, Notebook
from sketchd.ink.drawing import Stroke
from sketchd.protocol import Lesson
from sketchd.service.lessons import PATIENCE_MS, Lessons

LINE, TAP = Stroke.from_points([[0, 0], [20, 0]]), Stroke.from_points([[0, 0]])


@pytest.fixture
def taught():
    return Notebook()


@pytest.fixture
def lessons(taught):
    return Lessons(taught, lambda: None)


def draw(lessons, *strokes, at_ms):
    for stroke in strokes:
        lessons.claim("pen", at_ms, is_in_mm=True)
        lessons.pen_down()
        lessons.draw(stroke, at_ms) if stroke else lessons.cancel_stroke(at_ms)


def test_taps_and_drawings_that_lost_ink_are_passed_over(lessons, taught):
    lessons.begin(Lesson("equals", 1), None, 700, 0)
    for second, strokes in enumerate([[TAP], [LINE, None, LINE], [LINE, LINE]]):
        draw(lessons, *strokes, at_ms=1000 * second)
        lessons.wake(1000 * second + 700)
    assert (taught, lessons.latest.state) == ([[LINE, LINE]], "done")


@pytest.mark.parametrize("pause_ms", [700, NEVER_MS])
def test_an_abandoned_lesson_stores_nothing_that_is_written_later(lessons, taught, pause_ms):
    lessons.begin(Lesson("dash", 3), None, pause_ms, 0)
    draw(lessons, LINE, at_ms=0)
    for minutes in 1, 2:
        lessons.wake(minutes * PATIENCE_MS)
    draw(lessons, LINE, at_ms=3 * PATIENCE_MS)
    lessons.wake(2 * NEVER_MS)
    assert (taught, lessons.latest.state) == ([[LINE]], "stopped")
