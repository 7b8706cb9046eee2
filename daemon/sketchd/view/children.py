"""Running `sketchd` commands that cannot outlive the view."""

import ctypes
import os
import signal
import sys
from collections.abc import Callable

SKETCHD = sys.executable, "-I" if sys.flags.isolated else "-P", "-m", "sketchd"

_PR_SET_PDEATHSIG = 1  # from <linux/prctl.h>


def ending_with_us(by: signal.Signals) -> Callable[[], None]:
    """A `preexec_fn`. Use it on the main thread: the signal comes when the thread that forked ends."""
    prctl, parent = ctypes.CDLL(None).prctl, os.getpid()

    def prepare() -> None:
        os.setsid()  # Ctrl-C is for the view, which stops its children in order
        prctl(_PR_SET_PDEATHSIG, int(by))
        if os.getppid() != parent:  # it died before the call
            os._exit(1)

    return prepare
