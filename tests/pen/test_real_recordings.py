"""Recordings of real digitizers, whose contacts were counted independently of this code."""

import numpy as np
import pytest

from pen.pen_scripts import names
from sketchd.errors import InkError
from sketchd.pen.files import read_drawings
from sketchd.pen.recordings.opening import open_recording
from sketchd.pen.replay import replay_events
from sketchd.pen.settings import PenOptions

CONTACTS = [
    ("remarkable2-hello.evtest", "pen", 2, 0),
    ("remarkable2-taps.evtest", "pen", 5, 0),
    ("thinkpad-x201t-wacom-serial.evtest", "pen", 5, 3),
    ("wacom-cintiq-12wx.evemu", "pen", 1, 1),
    ("wacom-cintiq-13hd.evemu", "pen", 31, 9),
    ("wacom-cintiq-13hd-touch-pen.evemu", "pen", 2, 0),
    ("wacom-cintiq-22hdt.evemu", "pen", 33, 5),
    ("wacom-dth2242.evemu", "pen", 7, 0),
    ("wacom-intuos4-drag.evemu", "pen", 1, 0),
    ("wacom-intuos4-hover.evemu", "pen", 0, 0),
    ("genius-easypen-i405x.evemu", "pen", 0, 0),
    ("dell-canvas-pen.evemu", "pen", 1, 0),
    ("uclogic-wp5540u.evemu", "pen", 1, 0),
    ("touch-edt-ep0430m09.evemu", "touch", 1, 0),
    ("finger-wacom-bamboo-circle.evemu", "touch", 1, 0),
    ("pad-wacom-intuos5.evemu", "other", 0, 0),
]


def longest_step_mm(strokes):
    return max((np.hypot(*np.diff(stroke.xy, axis=0).T).max(initial=0) for stroke in strokes), default=0)


@pytest.mark.parametrize(("name", "kind", "pen", "eraser"), CONTACTS)
def test_kind_and_contacts(data_dir, name, kind, pen, eraser):
    path = data_dir / "evdev" / name
    with open_recording(path) as recording:
        assert recording.description.kind == kind
    told = names(replay_events(path, "replay", PenOptions(), None, lambda: False))
    assert (told.count("PenUp"), told.count("Erased")) == (pen, eraser)
    (drawing,) = read_drawings(path)
    assert len(drawing.strokes) == pen
    assert longest_step_mm(drawing.strokes) < 5


def test_real_drops_join_no_strokes(data_dir):
    (drawing,) = read_drawings(data_dir / "evdev/remarkable2-shapes.evtest")
    assert len(drawing.strokes) > 30
    assert longest_step_mm(drawing.strokes) < 0.5
    assert max(np.diff(stroke.t_ms).max(initial=0) for stroke in drawing.strokes) < 100


def test_taps_at_the_corners_of_an_upright_remarkable(data_dir):
    (drawing,) = read_drawings(data_dir / "evdev/remarkable2-taps.evtest", options=PenOptions(rotation=270))
    places = [tuple((stroke.xy[0] / (157, 210) * 2).round()) for stroke in drawing.strokes]
    assert places == [(0, 0), (2, 0), (0, 2), (2, 2), (1, 1)]


def test_a_controller_that_sends_no_position_is_reported(data_dir):
    with pytest.raises(InkError, match="contact but no position"):
        list(read_drawings(data_dir / "evdev/touch-egalax-usb.evemu"))
