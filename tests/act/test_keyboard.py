"""What is written to uinput. The virtual machine checks what the kernel makes of it."""

import math
import os

import pytest
from evdev import ecodes as e

from sketchd.act.chords import parse_chords
from sketchd.act.clock import now_s
from sketchd.act.keyboard import press


@pytest.fixture
def writes(monkeypatch):
    """The type, code and value of each event of each write to the descriptor -1."""

    def record(descriptor, data):
        assert descriptor == -1
        fields = memoryview(data).cast("H").tolist()  # an event is 12 of these, and its time the first 8
        writes.append([tuple(fields[start + 8 : start + 11]) for start in range(0, len(fields), 12)])

    writes = []
    monkeypatch.setattr(os, "write", record)
    return writes


def test_each_chord_is_pressed_and_released_in_one_write(writes):
    press(-1, parse_chords(["ctrl+z", "a"]), math.inf)
    assert [[event[1:] for event in events[::2]] for events in writes] == [
        [(e.KEY_LEFTCTRL, 1), (e.KEY_Z, 1), (e.KEY_Z, 0), (e.KEY_LEFTCTRL, 0)],
        [(e.KEY_A, 1), (e.KEY_A, 0)],
    ]
    assert [event[0] for event in writes[1]] == [e.EV_KEY, e.EV_SYN] * 2


def test_nothing_is_pressed_late(writes, caplog):
    press(-1, parse_chords(["a"]), now_s() - 1)
    assert writes == []
    assert "too late" in caplog.text
