import errno
import select
import struct
import time
from pathlib import Path

import pytest

from pen.fake_kernel import take_until, wait_until
from pen.pen_scripts import DROP, as_raw, device, frames, ink, line, names
from sketchd.pen.description import Axis
from sketchd.pen.device import LiveDevice
from sketchd.pen.events import PenAttached, PenDetached, PenDown, PenProblem, PenUp, StrokeCancelled
from sketchd.pen.settings import PenOptions, PenSettings
from sketchd.pen.source import PenSource
from sketchd.pen.survey import survey

PEN_ID = "test-pen-abcd-0002"
KEYBOARD = device("key_a", "Keyboard", x=None, y=None, pressure=None)
PAD = device("button0 stylus", "Pad", x=Axis(0, 1), y=Axis(0, 1), pressure=None)
PANEL = device("touch", "Panel", pressure=None)
TOUCHPAD = device("touch finger", "Touchpad")


def events_until(source, kind, count=1):
    return [event for _, event in take_until(source, kind, count)]


@pytest.fixture
def pens(kernel):
    with PenSource("auto", PenSettings()) as source:
        yield source


@pytest.fixture
def node(kernel, pens):
    """A pen that `pens` is reading."""
    return attach(kernel, pens, 1)[0]


def attach(kernel, pens, number, **arguments):
    node = kernel.plug(number, **arguments)
    ((pen_id, _),) = take_until(pens, PenAttached)
    return node, pen_id


def test_the_survey_tells_pens_from_the_rest_and_opens_nothing(kernel):
    for number, description in {
        10: device("touch stylus"),
        2: KEYBOARD,
        3: PAD,
        4: TOUCHPAD,
        5: device(),
    }.items():
        kernel.plug(number, description)
    assert [node.kind for node in survey()] == ["other", "pad", "touch", "pen", "pen"]
    assert kernel.opened == []


def test_only_pens_are_opened_and_only_to_read_by_the_monotonic_clock(kernel, pens):
    for number, description in enumerate([KEYBOARD, PAD, PANEL, TOUCHPAD]):
        kernel.plug(number, description)
    node = kernel.plug(9)
    ((pen_id, attached),) = take_until(pens, PenAttached)
    assert (pen_id, attached.pen.size_mm) == (PEN_ID, (200, 100))
    assert kernel.opened == [(str(node.path), True)]
    assert kernel.ioctls == [(0x400445A0, struct.pack("i", time.CLOCK_MONOTONIC))]
    assert not node.files[0].grabbed


def test_a_pen_unplugged_mid_stroke_comes_back_under_its_id(kernel, pens, node):
    node.send({"touch": 1, "x": 100, "y": 200, "stylus": 1})
    take_until(pens, PenDown)
    kernel.unplug(node)
    assert names(events_until(pens, PenDetached)) == ["StrokeCancelled", "ButtonChanged", "PenDetached"]
    assert node.files == []
    node, pen_id = attach(kernel, pens, 7, port="usb-2")
    node.send(*line((10, 10)))
    assert (pen_id, ink(events_until(pens, PenUp))) == (PEN_ID, [[[1, 1]]])


def test_the_lift_that_the_kernel_makes_up_at_an_unplug_ends_no_stroke(pens, node):
    node.send({"touch": 1, "x": 100, "y": 200})
    take_until(pens, PenDown)
    release, report = frames({"touch": 0})
    node.files[0].queue(as_raw([release, (*report[:3], 1)], "llHHi"))
    assert names(events_until(pens, StrokeCancelled)) == ["StrokeCancelled"]


def test_twins_draw_apart_and_keep_their_ids(kernel, pens, node):
    twin, twin_id = attach(kernel, pens, 2, port="usb-2")
    node.send({"touch": 1, "x": 100, "y": 200})
    take_until(pens, PenDown)
    twin.send(*line((10, 10)))
    pen_id, up = take_until(pens, PenUp)[-1]
    assert (pen_id, ink([up])) == (f"{PEN_ID}-2", [[[1, 1]]])
    kernel.unplug(node)
    kernel.unplug(twin)
    take_until(pens, PenDetached, 2)
    assert attach(kernel, pens, 1, port="usb-2")[1] == twin_id


def test_a_pen_that_is_already_down_draws_from_where_it_is(kernel):
    node = kernel.plug(1)
    node.send({"pen": 1, "touch": 1, "x": 100, "y": 200})
    with PenSource("auto", PenSettings()) as pens:
        take_until(pens, PenDown)
        node.send({"x": 300}, {"touch": 0})
        assert ink(events_until(pens, PenUp)) == [[[10, 20], [30, 20]]]


def test_a_live_device_that_sends_no_position_is_reported(pens, node):
    node.send({"touch": 1}, {"touch": 0})
    assert names(events_until(pens, PenProblem)) == ["no_position"]


def test_after_a_drop_the_state_is_asked_for_and_stale_events_are_not_believed(pens, node):
    node.send({"pen": 1, "touch": 1, "x": 100, "y": 200})
    take_until(pens, PenDown)
    node.values[1, 0x141] = 1  # the pen was turned over among the lost events
    node.send(DROP, *[{"x": x} for x in range(100)], {"x": 900, "y": 900})
    assert names(events_until(pens, PenProblem)) == ["StrokeCancelled", "events_dropped"]
    wait_until(lambda: not select.select(node.files, [], [], 0)[0])
    node.send({"touch": 0, "rubber": 0}, *line((10, 10)))
    events = events_until(pens, PenUp)
    assert names(events) == ["Erased", "PenDown", "PenUp"]
    assert events[0].path.xy.tolist() == [[90, 90]]


def test_a_consumer_that_takes_nothing_loses_no_stroke_and_holds_up_no_device(pens, node):
    pens.want_moves(True)
    for number in range(100):
        node.send(*line(*[(10 * number, y) for y in range(20)]))
        wait_until(lambda: not select.select(node.files, [], [], 0)[0])
    events = events_until(pens, PenUp, 100)
    assert [(stroke[0][0], len(stroke)) for stroke in ink(events)] == [(number, 20) for number in range(100)]
    assert 0 < names(events).count("PenMoved") < 500


def test_a_named_panel_is_awaited_through_its_link(kernel):
    (link := kernel.dev / "panel").symlink_to("event4")
    kernel.plug(1)
    with PenSource([link], PenSettings()) as pens:
        assert "not plugged in" in events_until(pens, PenProblem)[0].message
        node, _ = attach(kernel, pens, 4, description=PANEL)
        node.send(*line((10, 10)))
        assert ink(events_until(pens, PenUp)) == [[[1, 1]]]
        assert len(kernel.opened) == 1


def test_an_id_names_its_twins_wherever_they_are_plugged_in_but_not_their_keyboard(kernel):
    kernel.plug(1, device(name="Other"))
    with PenSource([Path(PEN_ID)], PenSettings()) as pens:
        assert "not plugged in" in events_until(pens, PenProblem)[0].message
        kernel.plug(2, device("key_a", x=None, y=None, pressure=None))
        ids = [attach(kernel, pens, number, port=f"usb-{number}")[1] for number in (7, 8)]
    assert ids == [PEN_ID, f"{PEN_ID}-2"]
    assert [Path(path).name for path, _ in kernel.opened] == ["event7", "event8"]


def test_a_keyboard_is_not_opened_even_when_named(kernel):
    with PenSource([kernel.plug(0, KEYBOARD).path], PenSettings()) as pens:
        assert "is not a pen" in events_until(pens, PenProblem)[0].message
    assert kernel.opened == []


def test_what_is_typed_on_a_pens_node_is_not_passed_on(kernel):
    node = kernel.plug(1, device("touch pen key_a"))
    pen = LiveDevice(survey()[0])
    list(pen.read())
    node.send({"key_a": 1, "touch": 1})
    assert [event[1:] for event in pen.read()] == [(1, 0x14A, 1), (0, 0, 0)]
    pen.close()


def test_missing_permission_is_told_once_and_may_be_mended(kernel, pens):
    node = kernel.plug(1, open_error=PermissionError())
    assert "no permission" in events_until(pens, PenProblem)[0].message
    kernel.notify()
    wait_until(lambda: len(kernel.opened) >= 2)
    node.open_error = None
    kernel.notify()
    assert names(events_until(pens, PenAttached)) == ["PenAttached"]


@pytest.mark.parametrize(("error", "told"), [(None, PenAttached), (PermissionError(), PenProblem)])
def test_permission_is_judged_only_once_udev_has_announced_the_node(kernel, pens, node, error, told):
    new = kernel.plug(2, open_error=PermissionError(), announce=False)
    wait_until(lambda: (str(new.path), True) in kernel.opened)
    node.send(*line((10, 10)))  # it is read after that attempt
    assert names(events_until(pens, PenUp)) == ["PenDown", "PenUp"]
    new.open_error = error
    kernel.notify("event2")
    assert len(events_until(pens, told)) == 1


def test_new_settings_apply_to_the_pen_that_they_name_and_disturb_no_other(kernel, pens, node):
    attach(kernel, pens, 2, description=device(name="Other"))
    pens.configure(PenSettings(by_id={PEN_ID: PenOptions(mirror=True, grab=True)}))
    assert [pen_id for pen_id, _ in take_until(pens, PenAttached)] == [PEN_ID, PEN_ID]
    node.send(*line((10, 10)))
    assert ink(events_until(pens, PenUp)) == [[[199, 1]]]
    assert node.files[0].grabbed


def test_a_refused_grab_is_told(pens, node):
    node.grab_error = OSError(errno.EBUSY, "Device or resource busy")
    pens.configure(PenSettings(grab=True))
    assert names(events_until(pens, PenProblem)) == ["PenDetached", "PenAttached", "cannot_grab"]


def test_closing_releases_the_device(pens, node):
    pens.close()
    assert node.files == []


def test_a_bug_in_the_reader_reaches_the_consumer(monkeypatch, kernel, pens, node):
    monkeypatch.setattr("sketchd.pen.watcher.survey", lambda: 1 / 0)
    kernel.notify()
    with pytest.raises(ZeroDivisionError):
        take_until(pens, PenUp)
