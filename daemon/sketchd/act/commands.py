"""Running programs. The log names only the program, since its arguments may hold a secret."""

import logging
import subprocess
import threading
from pathlib import Path

from sketchd.act.clock import now_s

log = logging.getLogger(__name__)


def start(program: str, arguments: list[str], folder: Path, deadline_s: float) -> None:
    """Returns at once, so that a slow program delays no later gesture."""
    if now_s() > deadline_s:
        log.warning("did not run %r: it is too late", program)
        return
    try:
        # In a session of its own, an app that a gesture opened outlives Ctrl-C.
        process = subprocess.Popen(
            [program, *arguments], cwd=folder, stdin=subprocess.DEVNULL, start_new_session=True
        )
    except OSError as error:
        log.error("cannot run %r: %s", program, error.strerror)
    except UnicodeEncodeError:
        log.error("cannot run %r: the locale cannot spell its arguments", program)
    else:
        threading.Thread(target=_report_failure, args=(program, process), daemon=True).start()


def _report_failure(program: str, process: subprocess.Popen[bytes]) -> None:
    if status := process.wait():
        log.warning("%r ended with %s", program, f"status {status}" if status > 0 else f"signal {-status}")
