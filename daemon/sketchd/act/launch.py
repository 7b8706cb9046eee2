"""Setting up the process of `sketchd act`, and taking it down."""

import fcntl
import logging
import signal
from contextlib import ExitStack, suppress
from hashlib import sha256
from pathlib import Path

from sketchd.act.actions import prepare_actions
from sketchd.act.errors import ActError
from sketchd.act.file import read_actions
from sketchd.act.loop import TOPICS, Actor
from sketchd.client import Client, Listener
from sketchd.places import own_places
from sketchd.printing import log_to_stderr


def run(path: Path, publish: str | None, control: str | None, *, dry_run: bool) -> None:
    """Until Ctrl-C or SIGTERM."""
    log_to_stderr("")
    logging.getLogger("sketchd").setLevel(logging.INFO)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        file = read_actions(path)
        if not dry_run:
            _lock(path, stack)
        actions = prepare_actions(file, stack, dry_run=dry_run)
        # An answer that takes longer proves no gesture fresh.
        client = stack.enter_context(Client(control, timeout=file.settings.max_delay_ms / 1000))
        listener = stack.enter_context(Listener(TOPICS, publish))
        Actor(file, actions, listener, client).run()


def _lock(path: Path, stack: ExitStack) -> None:
    """A second copy, such as one run by hand beside the user unit, would toggle a lamp straight back.

    The lock goes by the file's path and is not on the file itself, which many editors replace when they save.
    """
    folder = own_places().sockets
    lock = folder / f"act-{sha256(bytes(path.resolve())).hexdigest()[:16]}.lock"
    try:
        folder.mkdir(mode=0o750, parents=True, exist_ok=True)
        fcntl.flock(stack.enter_context(lock.open("ab")), fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise ActError(f"{path}: another `sketchd act` is using it: stop that, or add --dry-run") from None
    except OSError as error:
        raise ActError(f"cannot take the lock {lock}: {error.strerror}") from None
