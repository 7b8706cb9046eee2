"""What holds for any events at all, however senseless."""

import io
import re
from itertools import pairwise

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pen.pen_scripts import CODES, as_evemu, as_raw, device, frames, names
from pen.test_recordings import EVERY_FORMAT
from sketchd.errors import InkError
from sketchd.pen.assembler import StrokeAssembler
from sketchd.pen.events import ButtonChanged
from sketchd.pen.files import read_drawings
from sketchd.pen.recordings import raw
from sketchd.pen.recordings.opening import open_recording
from sketchd.pen.settings import PenOptions

quick = settings(
    max_examples=60,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)

keys = st.tuples(st.sampled_from(["touch", "pen", "rubber", "stylus", "dropped"]), st.integers(0, 1))
axes = st.tuples(st.sampled_from(["x", "y", "pressure"]), st.integers(-50, 1000))
landing = st.just({"touch": 1, "x": 5, "y": 5, "pressure": 800})
event_lists = st.lists(landing | st.lists(keys | axes, max_size=4).map(dict), min_size=5, max_size=30).map(
    lambda changes: frames(*changes)
)
contacts = st.sampled_from(["touch", "pressure"])
cut_lists = st.lists(st.integers(0, 400), max_size=20)


def run(chunks, contact="touch"):
    assembler = StrokeAssembler(device(), PenOptions(contact=contact), lambda: True)
    return [event for chunk in chunks for event in assembler.feed(chunk)] + list(assembler.finish())


def cut(sequence, places):
    bounds = [0, *sorted(place % (len(sequence) + 1) for place in places), len(sequence)]
    return [sequence[start:end] for start, end in pairwise(bounds)]


def stroke_of(event):
    return next(
        (getattr(event, name) for name in ("stroke", "fragment", "path") if hasattr(event, name)), None
    )


def comparable(events):
    return [(type(e), e.t_ms, stroke_of(e).points()) if stroke_of(e) else e for e in events]


def in_microseconds(events):
    return [(round(seconds * 1e6), *rest) for seconds, *rest in events]


@quick
@given(event_lists, cut_lists, contacts)
def test_any_chunking_gives_the_same_events(events, places, contact):
    assert comparable(run(cut(events, places), contact)) == comparable(run([events], contact))


@quick
@given(event_lists, contacts)
def test_every_stroke_that_begins_ends_and_so_does_every_press(events, contact):
    told = run([events], contact)
    letters = {"PenDown": "d", "PenMoved": "m", "PenUp": "u", "StrokeCancelled": "u"}
    assert re.fullmatch("(dm*u)*", "".join(letters.get(name, "") for name in names(told)))
    presses = [event.pressed for event in told if isinstance(event, ButtonChanged)]
    assert presses == [True, False] * (len(presses) // 2)


@quick
@given(event_lists, contacts)
def test_no_stroke_spans_a_drop(events, contact):
    drops_ms = [round(seconds * 1000) for seconds, *what, _ in events if tuple(what) == CODES["dropped"]]
    for stroke in filter(None, map(stroke_of, run([events], contact))):
        assert not any(stroke.t_ms[0] <= drop <= stroke.t_ms[-1] for drop in drops_ms)


@quick
@given(event_lists)
def test_written_events_read_back(tmp_path, events):
    (path := tmp_path / "pen.evemu").write_text(as_evemu(events))
    with open_recording(path) as recording:
        assert in_microseconds(recording.events) == in_microseconds(events)


@pytest.mark.parametrize(("layout", "size"), [("<IIHHi", 16), ("<QQHHi", 24)])
@quick
@given(event_lists, cut_lists)
def test_raw_bytes_may_arrive_in_any_pieces(layout, size, events, places):
    pieces = filter(None, cut(as_raw(events, layout), places))

    class Pipe(io.BufferedIOBase):
        def read1(self):
            return next(pieces, b"")

    assert in_microseconds(raw.read(Pipe(), size).events) == in_microseconds(events)


@EVERY_FORMAT
@quick
@given(st.data())
def test_a_damaged_file_is_read_or_refused_in_one_line(tmp_path, text, data):
    start = data.draw(st.integers(0, len(text)))
    junk = data.draw(st.text("0123456789-.,:[]{}*&?# \n\0xé²", max_size=6))
    (path := tmp_path / "pen.evemu").write_text(
        text[:start] + junk + text[start + data.draw(st.integers(0, 9)) :]
    )
    try:
        outcome = f"{path} holds {len(next(read_drawings(path)).strokes)} strokes"
    except InkError as error:
        outcome = str(error)
    assert outcome.startswith(str(path))
    assert "\n" not in outcome
