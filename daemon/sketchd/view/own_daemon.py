"""A daemon that cannot outlive us, for when none is running."""

import asyncio
import logging
import signal
import subprocess
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from sketchd.places import is_vacant
from sketchd.view.children import SKETCHD, ending_with_us
from sketchd.view.errors import ViewError

log = logging.getLogger(__name__)

_STARTING_POLL_S = 0.02
_RUNNING_POLL_S = 0.5
_STOP_PATIENCE_S = 10


@dataclass(frozen=True, slots=True)
class Endpoints:
    publish: str
    control: str


@asynccontextmanager
async def own_daemon(endpoints: Endpoints) -> AsyncIterator[None]:
    """It is started again if it dies, but not if someone stops it, say to run their own."""
    log.info("no daemon answers, so starting one")
    process = _spawn(endpoints)

    async def revive() -> None:
        nonlocal process
        while True:
            await asyncio.sleep(_RUNNING_POLL_S)
            if process.poll():
                log.warning("the daemon died with status %d, so starting another", process.returncode)
                process = _spawn(endpoints)
                if not await _comes_up(process, endpoints):
                    return

    try:
        if not await _comes_up(process, endpoints):
            raise ViewError("the daemon did not start, for the reason above")
        reviver = asyncio.create_task(revive())
        try:
            yield
        finally:
            reviver.cancel()
    finally:
        _stop(process)


def _spawn(endpoints: Endpoints) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [*SKETCHD, "run", f"--publish={endpoints.publish}", f"--control={endpoints.control}"],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        preexec_fn=ending_with_us(signal.SIGTERM),
    )


async def _comes_up(process: subprocess.Popen[bytes], endpoints: Endpoints) -> bool:
    while process.poll() is None and is_vacant(endpoints.control):
        await asyncio.sleep(_STARTING_POLL_S)
    return not is_vacant(endpoints.control)


def _stop(process: subprocess.Popen[bytes]) -> None:
    process.terminate()
    try:
        process.wait(_STOP_PATIENCE_S)
    except subprocess.TimeoutExpired:
        process.kill()
