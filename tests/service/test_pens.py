"""What a pen's events do to its page."""

import gc
from types import SimpleNamespace

import pytest

from service.harness import Notebook, stroke, topics
from sketchd.ink.drawing import Stroke
from sketchd.pen import events
from sketchd.protocol import MAX_PAGES, Counters, Lesson, PageSettings
from sketchd.service.config import Buttons
from sketchd.service.lessons import Lessons
from sketchd.service.pages import Pages
from sketchd.service.pens import Pens


class Rig:
    def __init__(self, model, mode="diagram", **buttons):
        self.published = []
        publisher = SimpleNamespace(publish=lambda page, event: self.published.append(event))
        catalogue = SimpleNamespace(model_for=lambda settings: model, bare=lambda name: model)
        self.pages = Pages(catalogue, PageSettings(mode=mode), publisher.publish)
        self.taught = Notebook()
        self.lessons = Lessons(self.taught, lambda: None)
        self.pens = Pens(self.pages, publisher, Counters(), Buttons(**buttons), self.lessons)
        self.attach("a")

    def attach(self, pen_id):
        self.pen_id = pen_id
        self.send(events.PenAttached(events.PenInfo(pen_id, "Pen", "/dev/input/event0", (100, 100))))

    def send(self, *pen_events):
        for event in pen_events:
            self.pens.handle(self.pen_id, event, now_ms=0)

    def draw(self, ink, *meanwhile, t_ms=0):
        self.send(events.PenDown(t_ms, 0, 0), *meanwhile, events.PenUp(t_ms + 100, ink))

    @property
    def page(self):
        return self.pages.get(f"pen:{self.pen_id}")

    def symbols(self):
        return [(symbol.label, symbol.state) for symbol in self.page.symbols()]

    def pens_own(self):
        return [event.label for event in self.published if event.topic == "symbol.committed" and event.pen]


PRESS, RELEASE = (events.ButtonChanged(0, "stylus", pressed) for pressed in (True, False))


@pytest.mark.parametrize(
    ("action", "expected"),
    [
        (None, [("rectangle", "settled"), ("star", "provisional")]),
        ("undo", [("rectangle", "provisional")]),
        ("clear", []),
        ("flush", [("rectangle", "settled"), ("star", "settled")]),
    ],
)
def test_a_button_acts_once_and_never_in_mid_stroke(model, action, expected):
    rig = Rig(model, stylus=action)
    rig.draw(stroke("rectangle"))
    rig.draw(stroke("star"), PRESS, RELEASE)
    rig.send(PRESS, RELEASE)
    assert rig.symbols() == expected


def test_with_hold_only_what_is_drawn_while_held_is_taken(model):
    rig = Rig(model, stylus="hold")
    rig.draw(stroke("ellipse"), events.PenMoved(1, 2, 3))
    assert rig.published == []
    rig.send(PRESS)
    rig.draw(stroke("rectangle"), RELEASE)
    rig.draw(stroke("triangle"))
    rig.draw(stroke("star"), PRESS)
    assert [label for label, _ in rig.symbols()] == ["rectangle", "star"]


def test_a_tap_is_ink_but_no_shape(model):
    rig = Rig(model)
    rig.draw(Stroke(stroke("ellipse").xy / 40))
    assert topics(rig.published) == ["pen.down", "pen.up", "stroke.added", "page.updated"]


def test_the_eraser_erases(model):
    rig = Rig(model)
    rig.draw(stroke("rectangle"))
    rig.draw(stroke("star"))
    rig.send(events.Erased(0, Stroke.from_points([[30, 15], [30, 25]])))
    assert [label for label, _ in rig.symbols()] == ["star"]


def test_a_pause_counts_even_if_the_daemon_was_too_busy_to_see_it_pass(model):
    rig = Rig(model, "gesture")
    rig.draw(stroke("star"), t_ms=0)
    rig.draw(stroke("star"), t_ms=2000)
    assert topics(rig.published).count("symbol.committed") == 1
    assert rig.symbols() == [("star", "provisional")]


@pytest.mark.parametrize(
    "loss",
    [
        [events.PenDown(200, 0, 0), events.StrokeCancelled(300, "detached")],
        [events.PenProblem(300, "events_dropped", "dropped")],
    ],
)
def test_what_is_left_of_a_broken_gesture_runs_nothing(model, loss):
    rig = Rig(model, "gesture")
    rig.draw(stroke("star"))
    rig.send(*loss)
    rig.pages.wake_those_due(700)
    assert "symbol.committed" not in topics(rig.published)
    assert rig.symbols() == []


INTERRUPTIONS = {
    "flush": lambda rig: rig.page.flush(),
    "commit": lambda rig: rig.page.commit(),
    "clear": lambda rig: rig.page.clear(),
    "close": lambda rig: rig.pages.close("pen:a"),
    "hold": lambda rig: rig.page.hold(),
    "stroke": lambda rig: rig.page.add(Stroke.from_points([[1, 1]]), 0),
}


@pytest.mark.parametrize("interruption", INTERRUPTIONS)
@pytest.mark.parametrize("is_mid_stroke", [False, True])
def test_no_part_of_a_drawing_that_a_client_interrupted_is_the_pens_own(model, interruption, is_mid_stroke):
    rig, landing = Rig(model, "gesture"), events.PenDown(200, 0, 0)
    rig.draw(stroke("rectangle"))
    if is_mid_stroke:
        rig.send(landing)
        INTERRUPTIONS[interruption](rig)
        rig.pages.wake_those_due(700)  # a long stroke
    else:
        INTERRUPTIONS[interruption](rig)
        rig.send(landing)
    rig.send(events.PenUp(1000, stroke("star")))
    rig.draw(stroke("triangle"), t_ms=5000)
    rig.pages.wake_those_due(700)
    assert rig.pens_own() == ["triangle"]


def test_a_gesture_that_a_client_held_back_is_not_the_pens_own_when_the_pen_returns(model):
    rig = Rig(model, "gesture")
    rig.draw(stroke("star"))
    rig.page.hold()
    rig.draw(stroke("triangle"), t_ms=3_600_000)
    rig.pages.wake_those_due(700)
    assert rig.pens_own() == ["triangle"]


def test_a_flush_between_drawings_and_the_pens_own_button_spoil_nothing(model):
    rig = Rig(model, "gesture", stylus="flush")
    rig.draw(stroke("star"))
    rig.send(PRESS, RELEASE)
    rig.page.flush()
    rig.draw(stroke("triangle"), t_ms=200)
    rig.pages.wake_those_due(700)
    assert rig.pens_own() == ["star", "triangle"]


@pytest.mark.parametrize("lesson_is_first", [False, True])
def test_a_drawing_that_is_split_with_a_lesson_is_not_the_pens_own(model, lesson_is_first):
    rig = Rig(model, "gesture")
    if lesson_is_first:
        rig.lessons.begin(Lesson("mine", 1), None, pause_ms=700, now_ms=0)
    rig.draw(stroke("rectangle"))
    if lesson_is_first:
        rig.lessons.end("stopped")
    else:
        rig.lessons.begin(Lesson("mine", 1), None, pause_ms=700, now_ms=0)
    rig.draw(stroke("star"), t_ms=200)
    rig.lessons.wake(700)
    rig.draw(stroke("triangle"), t_ms=5000)
    rig.pages.wake_those_due(700)
    assert rig.pens_own() == ["triangle"]


def test_a_gesture_whose_start_was_dropped_runs_nothing(model):
    rig = Rig(model, "gesture")
    rig.draw(stroke("rectangle"), t_ms=0)
    rig.pages.wake_those_due(700)
    rig.send(events.PenProblem(5000, "events_dropped", "dropped"))
    rig.draw(stroke("star"), t_ms=5100)
    rig.pages.wake_those_due(700)
    assert [event.label for event in rig.published if event.topic == "symbol.committed"] == ["rectangle"]


@pytest.mark.parametrize(("t_ms", "is_edited", "kept"), [(5000, False, 2), (5100, False, 1), (5100, True, 2)])
def test_a_page_is_cleared_by_the_pens_own_clock(model, t_ms, is_edited, kept):
    rig = Rig(model)
    rig.pages.reload(rig.pages.catalogue, PageSettings(clear_ms=5000))
    rig.draw(stroke("rectangle"))
    if is_edited:
        page = rig.pages.get("pen:a")
        page.erase([page.add(stroke("star"), 1)], 1)
    rig.draw(stroke("star"), t_ms=t_ms)
    assert len(rig.symbols()) == kept


def test_pens_that_have_gone_make_way_for_new_ones(model):
    rig = Rig(model)
    rig.draw(stroke("star"))
    for number in range(MAX_PAGES + 5):
        rig.attach(f"visitor-{number}")
        rig.draw(Stroke.from_points([[0, 0]]))
        rig.send(events.PenDetached())
    assert len(rig.pages.names()) == MAX_PAGES
    assert "pen:a" in rig.pages.names()


def test_a_closed_page_is_freed_at_once_and_not_by_a_rare_full_collection(model):
    rig = Rig(model)
    gc.collect()
    gc.disable()
    try:
        rig.draw(stroke("rectangle"))
        rig.pages.get("pen:a").commit()
        rig.draw(stroke("star"))
        rig.pages.close("pen:a")
        assert gc.collect() == 0
    finally:
        gc.enable()


def test_a_lesson_belongs_to_the_first_pen_that_lands(model):
    rig, star = Rig(model), stroke("star")
    rig.lessons.begin(Lesson("mine", 1), None, pause_ms=700, now_ms=0)
    rig.draw(star)
    rig.attach("b")
    rig.draw(stroke("ellipse"))
    rig.lessons.wake(700)
    assert (rig.taught, rig.symbols()) == ([[star]], [("ellipse", "provisional")])


def test_in_a_lesson_undo_drops_the_drawing_and_leaves_the_page(model):
    rig, star = Rig(model, stylus="undo"), stroke("star")
    rig.draw(stroke("ellipse"))
    rig.lessons.begin(Lesson("mine", 1), None, pause_ms=700, now_ms=0)
    rig.draw(stroke("triangle"))
    rig.send(PRESS, RELEASE)
    rig.draw(star)
    rig.lessons.wake(700)
    assert (rig.taught, rig.symbols()) == ([[star]], [("ellipse", "provisional")])


def test_barrel_buttons_undo_and_redo(model):
    rig = Rig(model, stylus="undo", stylus2="redo")
    rig.draw(stroke("rectangle"))
    drawn = rig.page.symbols()
    rig.send(PRESS, RELEASE)
    assert rig.symbols() == []
    rig.send(events.ButtonChanged(0, "stylus2", True))
    assert rig.page.symbols() == drawn
