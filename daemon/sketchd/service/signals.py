"""Signals as something to poll, so that they are handled between edits and never in the middle of one."""

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def signal_pipe(*signals: signal.Signals) -> Iterator[int]:
    """A descriptor that yields one byte, the signal's number, for each signal."""
    read_end, write_end = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
    earlier_pipe = signal.set_wakeup_fd(write_end)
    earlier_handlers = {number: signal.signal(number, lambda *_: None) for number in signals}
    try:
        yield read_end
    finally:
        for number, handler in earlier_handlers.items():
            signal.signal(number, handler)
        signal.set_wakeup_fd(earlier_pipe)
        os.close(read_end)
        os.close(write_end)
