"""Gives each view a page of its own, also when several users' views share one daemon."""

import errno
import hashlib
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count

from sketchd.view.mirror import BOARD_PAGE


@contextmanager
def claimed_page(control: str) -> Iterator[str]:
    """The first of `view`, `view-2` and so on that no running view has on that daemon.

    The claim is a name in Linux's abstract socket namespace, which needs no folder that all users can write
    to, and which the kernel frees when the process ends. Nothing listens there.
    """
    daemon = hashlib.sha256(control.encode(errors="replace")).hexdigest()  # such a name has 107 bytes at most
    with socket.socket(socket.AF_UNIX) as claim:
        for number in count(1):
            try:
                claim.bind(f"\0sketchd-view-{daemon}-{number}")
                break
            except OSError as error:
                if error.errno != errno.EADDRINUSE:
                    raise
        yield BOARD_PAGE if number == 1 else f"{BOARD_PAGE}-{number}"
