"""Puts the view's parts together, and takes them down in order."""

import asyncio
import logging
import secrets
import signal
from contextlib import AsyncExitStack, suppress
from pathlib import Path

from sketchd.places import is_vacant, own_places
from sketchd.printing import log_to_stderr
from sketchd.view.answers import Answers
from sketchd.view.browser import opened_privately
from sketchd.view.collection import Collection
from sketchd.view.following import Follower
from sketchd.view.mirror import Mirror
from sketchd.view.own_daemon import Endpoints, own_daemon
from sketchd.view.requesting import Requester
from sketchd.view.server import Server, listen

log = logging.getLogger(__name__)


def run(endpoints: Endpoints, *, port: int, opens_browser: bool, collect: Path | None) -> None:
    """Serve until SIGINT, SIGTERM or SIGHUP."""
    log_to_stderr("sketchd view: ")
    logging.getLogger("sketchd").setLevel(logging.INFO)
    collection = Collection(collect or own_places().model.with_name("collected.ndjson"))
    with suppress(asyncio.CancelledError):
        asyncio.run(_serve(port, opens_browser, collection, endpoints))


async def _serve(port: int, opens_browser: bool, collection: Collection, endpoints: Endpoints) -> None:
    task = asyncio.current_task()
    assert task
    for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
        asyncio.get_running_loop().add_signal_handler(number, task.cancel)

    async with AsyncExitStack() as stack:
        listener = stack.enter_context(listen(port))  # first, so that a busy port starts no daemon
        if is_vacant(endpoints.control):
            await stack.enter_async_context(own_daemon(endpoints))
        mirror = Mirror()
        requester = stack.enter_context(Requester(endpoints.control))
        follower = stack.enter_context(Follower(endpoints, mirror, requester))
        server = Server(listener, secrets.token_urlsafe(), mirror, Answers(mirror, requester, collection))
        await stack.enter_async_context(server.running())
        if opens_browser:
            stack.enter_context(opened_privately(server.link))
        log.info("open this link, and keep it to yourself. Ctrl-C stops.")
        print(server.link, flush=True)
        await follower.follow()
