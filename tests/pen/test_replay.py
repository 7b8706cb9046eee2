import select
import subprocess
import sys
import threading
import time

import pytest

from pen.fake_kernel import take_until
from pen.pen_scripts import as_evemu, as_raw, frames, ink, line, names
from sketchd.pen.events import DrawingEnded, PenDown, PenUp, ReplayEnded
from sketchd.pen.handover import ClosedError, Handover
from sketchd.pen.replay import MAX_PAUSE_MS, Pacer
from sketchd.pen.settings import PenSettings
from sketchd.pen.source import PenSource


def replayed(tmp_path, text, **arguments):
    (path := tmp_path / "replayed").write_text(text)
    with PenSource("none", PenSettings()) as pens:
        pens.replay(path, **arguments)
        events = [event for _, event in take_until(pens, ReplayEnded)]
        assert not select.select([pens], [], [], 0)[0]
    return events


@pytest.mark.parametrize("paced", [True, False])
def test_a_recording_plays_as_a_pen(tmp_path, paced):
    events = replayed(tmp_path, as_evemu(frames(*line((100, 200), (300, 200)))), paced=paced)
    assert names(events) == ["PenAttached", "PenDown", "PenUp", "PenDetached", "ReplayEnded"]
    assert (ink(events), events[-1].error) == ([[[10, 20], [30, 20]]], None)


def test_a_paced_replay_is_no_faster_than_its_pen(tmp_path):
    start = time.monotonic()
    replayed(tmp_path, '{"drawing": [[[1, 2], [3, 4], [0, 200]]]}', paced=True)
    assert time.monotonic() - start >= 0.2


def test_a_recording_longer_than_the_queue_loses_nothing(tmp_path):
    script = [frame for x in range(1000) for frame in line((10 * x, 0))]
    assert ink(replayed(tmp_path, as_evemu(frames(*script)), paced=False)) == [[[x, 0]] for x in range(1000)]


def test_an_ink_file_plays_unchanged_drawing_by_drawing(tmp_path):
    events = replayed(
        tmp_path, '{"drawing": [[[1, 2], [3, 4]]]}\n{"drawing": [[[5], [6], [70]]]}\n', paced=False
    )
    assert names(events)[1:-2] == ["PenDown", "PenUp", "DrawingEnded"] * 2
    assert [event.stroke.points() for event in events if isinstance(event, PenUp)] == [
        [[1, 3], [2, 4]],
        [[5, 6, 70]],
    ]


def test_a_fault_ends_a_replay_after_the_strokes_before_it(tmp_path):
    events = replayed(tmp_path, as_evemu(frames(*line((10, 10)), {"touch": 1})) + "junk\n", paced=False)
    assert names(events)[2:] == ["PenUp", "PenDown", "StrokeCancelled", "PenDetached", "ReplayEnded"]
    assert "expected an evemu event" in events[-1].error


def test_a_piped_pen_is_heard_at_once_and_does_not_hold_up_the_exit():
    script = """
import pathlib, select
from sketchd.pen.settings import PenSettings
from sketchd.pen.source import PenSource
with PenSource("none", PenSettings()) as pens:
    pens.replay(pathlib.Path("-"), raw_bytes=16)
    while not any(hasattr(event, "stroke") for _, event in pens.take()):
        select.select([pens], [], [])
"""
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE, bufsize=0) as child:
        try:
            child.stdin.write(as_raw(frames(*line((10, 10))), "<IIHHi"))
            assert child.wait(30) == 0
        finally:
            child.kill()


def test_pacing_makes_up_for_delays_and_survives_a_clock_that_jumps():
    clock, waits = [0.0], []

    def oversleep(seconds):
        waits.append(seconds)
        clock[0] += seconds + 0.25

    pacer = Pacer(oversleep, lambda: clock[0])
    for t_ms in (5000, 6000, 7000, 1000, 1e15):
        pacer.wait_for(PenDown(t_ms, 0, 0))
    pacer.wait_for(DrawingEnded())
    pacer.wait_for(PenDown(2e15, 0, 0))
    assert waits == [1, 0.75, 0, MAX_PAUSE_MS / 1000 - 0.5]


def test_a_full_queue_holds_its_producer_until_it_is_closed():
    handover, refused = Handover(), threading.Event()
    handover.put("a", DrawingEnded(), limit=1)

    def produce():
        try:
            handover.put("b", DrawingEnded(), limit=1)
        except ClosedError:
            refused.set()

    threading.Thread(target=produce, daemon=True).start()
    assert not refused.wait(0.05)
    handover.close()
    assert refused.wait(10)
    assert handover.take(9) == [("a", DrawingEnded())]
