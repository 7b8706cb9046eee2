"""Panels that have only multitouch axes."""

from dataclasses import replace

import pytest
from numpy.testing import assert_allclose

from pen.fake_kernel import take_until
from pen.pen_scripts import CODES, DROP, assemble, device, ink, names
from sketchd.pen import codes
from sketchd.pen.assembler import StrokeAssembler
from sketchd.pen.description import Axis, Description
from sketchd.pen.events import PenAttached, PenUp
from sketchd.pen.files import read_drawings
from sketchd.pen.recordings.opening import open_recording
from sketchd.pen.settings import PenOptions, PenSettings
from sketchd.pen.source import PenSource

AXES = {"mt_x": Axis(0, 800, resolution=10), "mt_y": Axis(0, 480, resolution=10), "slot": Axis(0, 9)}
PANEL = device("", x=None, y=None, pressure=None, **AXES)
LIFT = {"tracking": -1}


def land(tracking, x, y, slot=0):
    return {"slot": slot, "tracking": tracking, "mt_x": x, "mt_y": y}


def test_only_a_finger_that_lands_on_an_empty_panel_draws():
    events = assemble(
        land(1, 100, 200),
        land(2, 700, 400, slot=1),
        {"slot": 0, "mt_x": 110},
        LIFT,
        {"slot": 1, "mt_x": 710},
        land(3, 300, 300),
        LIFT,
        {"slot": 1} | LIFT,
        {"slot": 0, "tracking": 4, "mt_y": 50},  # the slot's X has not changed, so it is not sent
        LIFT,
        description=PANEL,
    )
    assert ink(events) == [[[10, 20], [10, 20], [11, 20]], [[30, 5]]]


def test_no_stroke_spans_lost_events():
    events = assemble(
        land(1, 10, 10), DROP, {"mt_x": 500, "mt_y": 9}, LIFT, land(3, 20, 20), description=PANEL
    )
    assert names(events) == ["PenDown", "StrokeCancelled", "events_dropped", "PenDown", "PenUp"]
    assert ink(events) == [[[2, 2]]]


def test_a_recording_with_no_header_is_read_by_its_finger_unless_it_has_a_position():
    assert ink(assemble(land(1, 100, 200), LIFT, description=Description())) == [[[1, 2]]]
    both = land(1, 100, 200) | {"touch": 1, "x": 300, "y": 400}
    assert ink(assemble(both, LIFT | {"touch": 0}, description=Description())) == [[[3, 4]]]


def test_fingers_that_are_listed_in_any_order_are_told_apart(tmp_path):
    palm, lifting = (700, 400), (310, 300, 0)
    frames = [
        [(100, 200)],
        [palm, (110, 200)],
        [(120, 200), palm],
        [palm],
        [palm],
        [],
        [(300, 300)],
        [lifting],
    ]
    lines = ["Input driver version is 1.0.1"]
    for fingers in frames:
        for finger in fingers:
            for axis, value in zip(("mt_x", "mt_y", "major"), finger, strict=False):
                lines.append(f"Event: time 1.0, type 3 (EV_ABS), code {CODES[axis][1]} (?), value {value}")
            lines.append("Event: time 1.0, ++++++++++++++ SYN_MT_REPORT ++++++++++++")
        lines.append("Event: time 1.0, -------------- SYN_REPORT ------------")
    (path := tmp_path / "panel.evtest").write_text("\n".join(lines) + "\n")
    [drawing] = read_drawings(path)
    assert [stroke.xy.tolist() for stroke in drawing.strokes] == [[[1, 2], [1.1, 2], [1.2, 2]], [[3, 3]]]


def test_a_named_panel_is_read_live(kernel):
    node = kernel.plug(1, PANEL)
    with PenSource([node.path], PenSettings()) as pens:
        [(_, attached)] = take_until(pens, PenAttached)
        node.send(land(1, 100, 200), {"mt_x": 300}, LIFT)
        assert ink(event for _, event in take_until(pens, PenUp)) == [[[10, 20], [30, 20]]]
    assert attached.pen.size_mm == (80, 48)


def test_a_joystick_whose_axes_run_into_those_codes_is_no_panel():
    assert device("", x=None, y=None, pressure=None, reserved=Axis(), **AXES).kind == "other"


@pytest.mark.parametrize("name", ["touch-edt-ep0430m09.evemu", "finger-wacom-bamboo-circle.evemu"])
def test_a_real_finger_draws_what_the_kernel_made_of_it(data_dir, name):
    with open_recording(data_dir / "evdev" / name) as recording:
        whole, events = recording.description, list(recording.events)
    bare = replace(
        whole, keys=set(), axes={c: axis for c, axis in whole.axes.items() if c >= codes.ABS_MT_SLOT}
    )
    kept = [event for event in events if event[1] == codes.EV_SYN or event[2] in bare.axes]
    expected = ink(StrokeAssembler(whole, PenOptions()).feed(events))
    assert len(expected) == 1
    # The kernel smooths ABS_X and ABS_Y once more than the finger's own axes.
    assert_allclose(ink(StrokeAssembler(bare, PenOptions()).feed(kept)), expected, rtol=0, atol=0.3)
