"""The life cycle of a page, with the real reader and no clock."""

import math
import random
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from service.harness import shape, stroke, topics
from sketchd.client import PageCopy
from sketchd.ink.drawing import Drawing, Stroke
from sketchd.model.examples import Example
from sketchd.page import editor
from sketchd.page.gestures import gestures_in
from sketchd.page.ink import Entry
from sketchd.page.page import LivePage
from sketchd.page.saved import SavedPage
from sketchd.protocol import PageSettings, PageSymbol, RefusedError
from sketchd.service.demo_recording import SHAPES

GESTURE = PageSettings(mode="gesture")


@pytest.fixture
def events():
    return []


@pytest.fixture
def page(model, events):
    return LivePage(model, PageSettings(), events.append)


def states(page):
    return [(symbol.label, symbol.state) for symbol in page.symbols()]


def ink_alone(strokes):
    return SavedPage(dict(enumerate(map(Entry, strokes))))


def commits(events):
    return [event.label for event in events if event.topic == "symbol.committed"]


def test_a_symbol_is_provisional_then_settled_then_committed(page, events):
    page.add(stroke("rectangle"), now_ms=1000)
    assert page.deadline_ms == 1700
    page.pause()
    assert page.deadline_ms == math.inf
    page.commit()
    page.commit()
    assert topics(events) == [
        "stroke.added",
        "symbol.provisional",
        "page.updated",
        "symbol.settled",
        "symbol.committed",
    ]


def test_a_pause_does_not_freeze_a_symbol_but_a_commit_does(page):
    shaft, head = (Stroke(np.array(points)) for points in shape("arrow"))
    page.add(shaft, 0)
    page.pause()
    page.add(head, 5000)
    assert states(page) == [("arrow", "provisional")]
    page.clear()
    page.add(shaft, 0)
    page.commit()
    page.add(head, 5000)
    assert states(page)[0] == ("line", "committed")


def test_drawing_far_away_settles_a_diagram_but_commits_no_gesture(page):
    for settings, state in ((PageSettings(), "settled"), (GESTURE, "provisional")):
        page.clear()
        page.configure(settings)
        page.add(stroke("rectangle"), 0)
        page.add(stroke("star"), 1)
        assert states(page) == [("rectangle", state), ("star", "provisional")]


def test_nothing_falls_due_while_an_app_holds_the_page(page):
    page.add(stroke("rectangle"), 0)
    page.add(stroke("star"), 10)
    page.hold()
    page.undo(20)
    assert page.deadline_ms == math.inf
    page.add(stroke("star"), 5000)
    assert page.deadline_ms == 5700


def test_an_idle_page_settles_and_is_cleared_and_then_nothing_is_due(page, events):
    page.configure(PageSettings(clear_ms=5000))
    assert page.deadline_ms == math.inf
    page.add(stroke("rectangle"), 1000)
    page.wake(1700)
    assert (states(page), page.deadline_ms) == ([("rectangle", "settled")], 6000)
    page.wake(6000)
    assert topics(events)[-2:] == ["symbol.settled", "page.cleared"]
    assert (page.symbols(), page.deadline_ms) == ([], math.inf)


def test_a_flush_ends_the_hold_on_clearing(page):
    page.configure(PageSettings(clear_ms=5000))
    page.add(stroke("star"), 0)
    page.hold()
    page.flush()
    assert page.deadline_ms == 5000


@pytest.mark.parametrize(("mode", "committed"), [("diagram", []), ("gesture", ["star"])])
def test_clearing_sooner_than_a_pause_acts_as_one(page, events, mode, committed):
    page.configure(PageSettings(mode=mode, clear_ms=100))
    page.add(stroke("star"), 0)
    page.wake(100)
    assert topics(events)[3:] == ["symbol.settled", *["symbol.committed"] * len(committed), "page.cleared"]


@pytest.mark.parametrize(
    "reprieve",
    [
        LivePage.pen_down,
        LivePage.hold,
        lambda page: page.undo(4000),
        lambda page: page.configure(PageSettings()),
        lambda page: page.load(ink_alone([stroke("star")]), 0, append=True),
    ],
)
def test_a_page_in_use_is_not_cleared(page, events, reprieve):
    page.configure(PageSettings(clear_ms=5000))
    page.add(stroke("rectangle"), 0)
    page.add(stroke("star"), 0)
    reprieve(page)
    page.wake(8000)
    assert "page.cleared" not in topics(events)


def test_a_sequence_of_gestures_is_committed_in_order_and_forgotten(page, events):
    page.configure(PageSettings(mode="gesture", sequences=True))
    page.add(stroke("star"), 0)
    page.add(stroke("rectangle"), 1)
    page.pause()
    page.pause()
    assert commits(events) == ["star", "rectangle"]
    assert topics(events).count("page.cleared") == 1
    assert (list(page.strokes()), page.symbols()) == ([], [])


def outcome(events):
    """The labels that were committed, or the reason for which none was."""
    reasons = [event.reason for event in events if event.topic == "gesture.rejected"]
    assert bool(reasons) != bool(commits(events))
    return commits(events) or reasons[0]


STAR, BOX, TAP = stroke("star"), stroke("rectangle"), Stroke.from_points([[500, 500], [500.3, 500]])


@pytest.mark.parametrize(
    ("ink", "settings", "expected"),
    [
        ([STAR], {}, ["star"]),
        ([TAP, STAR, TAP], {}, ["star"]),
        ([Stroke.from_points([[1, 1]])], {}, "tap"),
        ([STAR, BOX], {}, "several_symbols"),
        ([STAR, TAP, BOX], {"sequences": True}, ["star", "rectangle"]),
        ([STAR, BOX], {"sequences": True, "labels": ("star",), "min_confidence": 0.5}, "leftover_ink"),
        ([BOX], {"labels": ("star",), "min_confidence": 0.5}, "unrecognised"),
    ],
)
def test_a_gesture_is_the_whole_drawing(page, events, ink, settings, expected):
    page.configure(PageSettings(mode="gesture", **settings))
    for each in ink:
        page.add(each, 0)
    page.pause()
    page.pause()
    assert outcome(events) == expected
    assert topics(events)[-1] == "page.cleared"


@pytest.mark.parametrize(("labels", "expected"), [(None, "text"), (("text",), ["text"])])
def test_text_is_a_gesture_only_where_labels_names_it(page, events, labels, expected):
    page.configure(PageSettings(mode="gesture", labels=labels))
    page.correct([page.add(STAR, 0)], "text", 0)
    page.pause()
    assert outcome(events) == expected


@pytest.mark.parametrize(("last", "is_whole"), [(len(STAR.xy) - 1, True), (20, False)])
def test_symbols_that_share_a_stroke_must_hold_all_of_it(last, is_whole):
    halves = [
        PageSymbol(number, "line", 1, (0,), (0, 0, 1, 1), (), parts=(part,), state="provisional")
        for number, part in enumerate([(0, 0, 10), (0, 10, last)])
    ]
    found = gestures_in({0: STAR}, set(), halves, PageSettings(sequences=True))
    assert found == (halves if is_whole else "leftover_ink")


def origins(events):
    return [(event.gesture, event.pen) for event in events if event.topic == "symbol.committed"]


@pytest.mark.parametrize(
    ("meanwhile", "is_pens"),
    [
        (lambda page: page.take_back(0), True),
        (lambda page: page.rub_out(BOX, 0), True),
        (lambda page: page.start_again(), True),
        (lambda page: page.undo(0), None),
        (lambda page: page.erase([0], 0), None),
        (lambda page: (page.clear(), page.clear()), None),
        (lambda page: page.load(ink_alone([]), 0, append=False), None),
        (lambda page: (page.add(TAP, 0), page.rub_out(BOX, 0)), None),
        (lambda page: (page.correct([0], "none", 0), page.take_back(0), page.take_back(0)), None),
        (lambda page: (page.configure(PageSettings()), page.take_back(0), page.configure(GESTURE)), None),
    ],
)
def test_a_gesture_is_the_pens_own_unless_an_app_altered_its_drawing(page, events, meanwhile, is_pens):
    page.configure(GESTURE)
    page.draw(BOX, 0)
    meanwhile(page)
    for _ in range(2):
        page.draw(STAR, 0)
        page.pause()
    assert origins(events) == [(True, is_pens), (True, True)]


def test_a_commit_says_who_drew_it_and_whether_it_is_a_gesture(page, events):
    page.draw(STAR, 0)
    page.add(BOX, 0)
    page.draw(stroke("ellipse", (300, 0)), 0)
    page.correct([2], "hexagon", 0)
    page.commit()
    page.configure(GESTURE)
    page.add(STAR, 0)
    page.commit()
    assert origins(events) == [(None, True), (None, None), (None, None), (True, None)]


def test_an_old_diagram_does_not_become_gestures(page, events):
    page.add(stroke("star"), 0)
    page.pause()
    page.configure(GESTURE)
    page.add(stroke("rectangle"), 1)
    page.pause()
    assert commits(events) == ["rectangle"]


@pytest.mark.parametrize("origin", ["diagram", "load"])
def test_old_ink_that_is_read_anew_is_no_gesture(page, events, origin):
    arrow = [Stroke(np.array(points)) for points in shape("arrow")]
    if origin == "load":
        page.configure(GESTURE)
        page.load(ink_alone(arrow), 0, append=False)
    else:
        for ink in arrow:
            page.add(ink, 0)
        page.configure(GESTURE)
    page.erase([1], 0)
    assert states(page) == [("line", "provisional")]
    page.pause()
    assert (commits(events), states(page)) == ([], [])


def test_a_gesture_that_lost_ink_is_not_committed_but_the_next_is(page, events):
    page.configure(GESTURE)
    page.add(stroke("star"), 0)
    page.lose_ink(1)
    page.pause()
    page.add(stroke("rectangle"), 1000)
    page.pause()
    assert commits(events) == ["rectangle"]


def test_erasing_withdraws_any_symbol_but_a_committed_one(page):
    page.add(stroke("star"), 0)
    page.commit()
    page.add(stroke("rectangle"), 1)
    page.erase([0, 1], 2)
    assert states(page) == [("star", "committed")]


@pytest.mark.parametrize(
    ("path", "erases"),
    [
        ([[50, -20], [50, 20]], True),  # crosses, far from any point of either
        ([[50, 0.9]], True),
        ([[0, 3.1], [90, 3.1]], False),
        ([[20, 20], [80, 80]], False),  # inside the box, but off the ink
    ],
)
def test_the_eraser_takes_what_it_touches(page, path, erases):
    page.add(Stroke.from_points([[0, 0], [100, 0], [100, 100]]), 0)
    page.rub_out(Stroke.from_points(path), 1)
    assert len(list(page.strokes())) == (0 if erases else 1)


@pytest.mark.parametrize(("limit", "value"), [("STROKES", 2), ("POINTS", 250)])
def test_a_full_page_refuses_an_app_and_makes_room_for_a_pen(page, events, monkeypatch, limit, value):
    monkeypatch.setattr(editor, f"MAX_PAGE_{limit}", value)
    monkeypatch.setattr(editor, f"MAX_PEN_PAGE_{limit}", value)
    rectangles = [stroke("rectangle", (100 * place, 0)) for place in range(3)]
    page.add(rectangles[0], 0)
    page.add(rectangles[1], 0)
    events.clear()
    with pytest.raises(RefusedError) as refusal:
        page.add(rectangles[2], 0)
    assert (refusal.value.code, events) == ("page_full", [])
    page.draw(rectangles[2], 0)
    assert (events[0].topic, events[0].strokes, events[0].symbols) == ("page.trimmed", [0], [0])
    assert [ink.id for ink in page.strokes()] == [1, 2]


def test_committed_symbols_cannot_pile_up_behind_erased_ink(page, monkeypatch):
    monkeypatch.setattr(editor, "MAX_PEN_PAGE_STROKES", 3)
    for _ in range(10):
        page.draw(stroke("star"), 0)
        page.commit()
        page.erase([each.id for each in page.strokes()], 0)
    assert len(page.symbols()) == 3


@pytest.mark.parametrize("seed", range(12))
def test_events_add_up_to_the_page_and_a_commit_is_final(model, monkeypatch, seed):
    monkeypatch.setattr(editor, "MAX_PEN_PAGE_STROKES", 12)
    rng = random.Random(seed)
    copy, committed = PageCopy(), set()

    def receive(event):
        if event.topic.startswith("symbol."):
            assert event.id not in committed
        if event.topic == "symbol.committed":
            committed.add(event.id)
        copy.apply(event)  # fails on an id that it was never told

    page = LivePage(model, PageSettings(), receive)

    def ink():
        points = rng.choice(shape(rng.choice(list(SHAPES)), (rng.choice([0, 0, 5, 300]), 0)))
        return Stroke(np.array(points[: rng.choice([1, 30, 1000, 1000])]))

    def draw():
        page.draw(ink(), 0) if rng.random() < 0.7 else page.add(ink(), 0, "ref")

    def load():
        page.load(ink_alone([ink() for _ in range(rng.randrange(4))]), 0, append=rng.random() < 0.7)

    def correct():
        chosen = rng.sample(list(copy.strokes), min(len(copy.strokes), rng.randint(1, 3)))
        if chosen and page.can_correct(chosen):
            label = rng.choice(["star", "text", "none"])
            symbol = copy.symbols.get(page.correct(chosen, label, 0))
            assert (symbol.label, set(symbol.strokes)) == (label, set(chosen)) if symbol else label == "none"

    def teach():
        """What was taught before is forgotten."""
        drawings = [
            Drawing([ink()], label) for label in rng.sample(["mine", "star", "none"], rng.randrange(3))
        ]
        taught = model.taught.plus([Example(Path(), each) for each in drawings], model.manifest.recipe.units)
        page.use(replace(model, taught=taught))

    edits = [
        *[draw] * 14,
        *[correct] * 2,
        teach,
        load,
        page.pause,
        page.commit,
        page.settle,
        page.pen_down,
        page.hold,
        page.flush,
        lambda: page.clear() if rng.random() < 0.2 else None,
        lambda: page.undo(0),
        lambda: page.put_back(0),
        lambda: page.lose_ink(0),
        lambda: page.rub_out(ink(), 0),
        lambda: page.erase([stroke_id for stroke_id in copy.strokes if rng.random() < 0.3], 0),
        lambda: page.configure(rng.choice([PageSettings(), PageSettings(labels=("star",)), GESTURE])),
    ]
    for _ in range(200):
        rng.choice(edits)()
        assert sorted(copy.strokes.items()) == [(each.id, each) for each in page.strokes()]
        assert copy.symbols == {symbol.id: symbol for symbol in page.symbols()}
    assert committed
