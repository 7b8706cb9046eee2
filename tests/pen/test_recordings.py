import subprocess
import sys

import pytest

from pen.pen_scripts import as_evemu, as_raw, device, frames, line
from sketchd.errors import InkError
from sketchd.pen.files import read_drawings
from sketchd.pen.recordings.opening import open_recording

# The same stroke, as each tool writes it.
POINTS = [[10, 20, 1000], [-3, 20, 1012.5]]
EVEMU = """\
# EVEMU 1.3
# Input device name: "Test Pen"
N: Test Pen
I: 0003 056a 0001 0100
P: 02 00 00 00 00 00 00 00
B: 01 00 00 00 00 00 00 00 00
B: 01 00 00 00 00 00 00 00 00
B: 01 00 00 00 00 00 00 00 00
B: 01 00 00 00 00 00 00 00 00
B: 01 00 00 00 00 00 00 00 00
B: 01 01 04 00 00 00 00 00 00
A: 00 0 2000 4 0 10
A: 01 0 2000 4 0 20
E: 1.000000 0001 014a 0001\t# EV_KEY / BTN_TOUCH 1
E: 1.000000 0003 0000 0100
E: 1.000000 0003 0001 0400
E: 1.000000 0000 0000 0001
E: 1.012500 0003 0000 -030
E: 1.012500 0000 0000 0000
"""
EVTEST = """\
$ evtest /dev/input/event3
Input driver version is 1.0.1
Input device name: "Test Pen"
Supported events:
  Event type 1 (EV_KEY)
    Event code 320 (BTN_TOOL_PEN)
    Event code 330 (BTN_TOUCH)
  Event type 3 (EV_ABS)
    Event code 0 (ABS_X)
      Value      7
      Min        0
      Max     2000
      Resolution      10
    Event code 1 (ABS_Y)
      Value    400
      Min        0
      Max     2000
      Resolution      20
Key repeat handling:
  Repeat type 20 (EV_REP)
    Repeat code 0 (REP_DELAY)
      Value    250
Testing ... (interrupt to exit)
Event: time 1.000000, type 4 (EV_MSC), code 4 (MSC_SCAN), value d0042
Event: time 1.000000, type 1 (EV_KEY), code 330 (BTN_TOUCH), value 1
Event: time 1.000000, type 3 (EV_ABS), code 0 (ABS_X), value 100
Event: time 1.000000, ++++++++++++++ SYN_MT_REPORT ++++++++++++
Event: time 1.000000, -------------- SYN_REPORT ------------
Event: time 1.012500, type 3 (EV_ABS), code 0 (ABS_X), value -30
Event: time 1.012500, -------------- SYN_REPORT ------------
^C
"""
LIBINPUT = """\
# libinput record
version: 1
ndevices: 2
devices:
- node: /dev/input/event2
  evdev:
    name: "Test Keyboard"
    codes:
      1: [30] # EV_KEY
  events:
  - evdev:
    - [  0,      0,   1,  30,       1]
    - [  0,      0,   0,   0,       0]
    - [  0,      1,   1,  30,       0]
    - [  0,      1,   0,   0,       0]
    - [  0,      2,   1,  30,       1]
    - [  0,      2,   0,   0,       0]
    - [  0,      3,   1,  30,       0]
- node: /dev/input/event3
  evdev:
    name: "Test Pen"
    id: [3, 1386, 1, 256]
    codes:
      1: [320, 330] # EV_KEY
      3: [0, 1] # EV_ABS
    absinfo:
      0: [0, 2000, 4, 0, 10]
      1: [0, 2000, 4, 0, 20]
    properties: []
  quirks:
  events:
  - evdev:
    - [  1,      0,   1, 330,       1] # EV_KEY / BTN_TOUCH 1
    - [  1,      0,   3,   0,     100]
    - [  1,      0,   3,   1,     400]
    - [  1,      0,   0,   0,       0]
  - libinput:
    - {time: 1.0, type: TABLET_TOOL_TIP, point: [10.0, 20.0]}
  - evdev:
    - [  1,  12500,   3,   0,     -30]
    - [  1,  12500,   0,   0,       0]
"""
EVERY_FORMAT = pytest.mark.parametrize("text", [EVEMU, EVTEST, LIBINPUT], ids=["evemu", "evtest", "libinput"])


@pytest.fixture
def path(tmp_path):
    return tmp_path / "pen.txt"


def points_in(path, **arguments):
    (drawing,) = read_drawings(path, **arguments)
    return [stroke.points() for stroke in drawing.strokes]


@EVERY_FORMAT
@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("latin-1", "\n\n")]
)
def test_a_format_is_known_by_its_content_however_it_was_saved(path, text, encoding, newline):
    path.write_bytes(text.replace("Test", "Tést").replace("\n", newline).encode(encoding))
    assert points_in(path) == [POINTS]


@EVERY_FORMAT
def test_the_header_describes_the_pen(path, text):
    path.write_text(text)
    with open_recording(path) as recording:
        assert (recording.description.name, recording.description.kind) == ("Test Pen", "pen")


@pytest.mark.parametrize(
    ("text", "good", "bad", "cause"),
    [
        (EVEMU, "-030", "-0x0", "expected an evemu event"),
        (EVEMU, "-030", "9" * 400, "expected an evemu event"),
        (EVEMU, "A: 01 0 2000 4 0 20", "A: 01 0", "device description"),
        (EVEMU, "N: Test Pen", "N: " + "x" * 70_000, "longer than"),
        (EVTEST, "value -30", "value thirty", "expected an evtest event"),
        (EVTEST, "Resolution      20", "Resolution 2.5", "whole number"),
        (LIBINPUT, "0,     -30]", "0]", "five for an event"),
        (LIBINPUT, "0,     -30]", "0, 1}", "not YAML"),
        (LIBINPUT, "version: 1", "version: 2", "only version 1"),
        (LIBINPUT, "properties: []", "properties: " + "[" * 500, "too deeply"),
        (LIBINPUT, "properties: []", "properties: *other", "aliases"),
    ],
    ids=lambda value: value[:16],
)
def test_a_fault_is_told_with_its_line(path, text, good, bad, cause):
    path.write_text(text.replace(good, bad))
    number = text[: text.index(good)].count("\n") + 1
    with pytest.raises(InkError, match=f"^{path}:{number}: .*{cause}"):
        points_in(path)


@pytest.mark.parametrize(
    ("content", "cause"), [(None, "No such file"), (b"", "not a recording"), (bytes(48), "--raw")]
)
def test_what_is_no_recording_is_refused(tmp_path, content, cause):
    path = tmp_path / "pen.EVEMU"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(InkError, match=f"^{path}.*{cause}"):
        points_in(path)


@pytest.mark.parametrize("text", [EVEMU + "E: 1.0", EVTEST + "Event: ti"], ids=["evemu", "evtest"])
def test_a_recorder_killed_mid_line_loses_no_frame(path, text, caplog):
    path.write_text(text)
    assert points_in(path) == [POINTS]
    assert f"{path}: cut short in line" in caplog.text


def test_raw_events_of_the_other_size_are_refused(path):
    events = frames(*line((100, 200), (300, 200)))
    for layout, wrong_size in (("<IIHHi", 24), ("<QQHHi", 16)):
        path.write_bytes(as_raw(events, layout))
        with pytest.raises(InkError, match=f"no input event of {wrong_size} bytes"):
            points_in(path, raw_bytes=wrong_size)


def test_a_written_header_reads_back(path):
    path.write_text(as_evemu([]))
    with open_recording(path) as recording:
        assert recording.description == device()


def test_erased_ink_is_still_part_of_the_drawing(path):
    path.write_text(as_evemu(frames(*line((100, 200)), {"rubber": 1}, *line((100, 200)))))
    assert points_in(path) == [[[10, 20, 0]]]


def test_contact_with_no_position_is_an_error_rather_than_an_empty_drawing(path):
    path.write_text(as_evemu(frames({"touch": 1}, {"touch": 0})))
    with pytest.raises(InkError, match="contact but no position"):
        points_in(path)


def test_an_ink_file_keeps_its_labels_unless_they_are_unwanted(path):
    path.write_text('{"word": "dot", "drawing": [[[1], [2]]]}\n')
    assert [next(read_drawings(path, labels=labels)).word for labels in (True, False)] == ["dot", None]


def test_reading_a_file_loads_no_device_or_yaml_library(path):
    path.write_text(EVEMU)
    script = f"""
import pathlib, sys
from sketchd.pen.files import read_drawings
assert list(read_drawings(pathlib.Path({str(path)!r})))
assert not sys.modules.keys() & {{"evdev", "pyudev", "yaml"}}
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_libinputs_events_read_the_same_however_the_yaml_is_spaced(path):
    rows = [f"    - [2, {x}, 3, 0, {x}]\n    - [2, {x}, 0, 0, 0] # SYN_REPORT\n" for x in range(0, 50, 10)]
    plain = LIBINPUT + "".join(f"  - evdev:\n{frame}" for frame in rows)
    for text in plain, plain.replace("20]", "20 ]"), plain.replace("]", " ]"):
        path.write_text(text)
        assert [x for x, _, _ in points_in(path)[0]] == [10, -3, 0, 1, 2, 3, 4]
