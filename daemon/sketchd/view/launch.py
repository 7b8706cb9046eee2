"""Puts the view's parts together, and takes them down in order."""

import asyncio
import logging
import secrets
import signal
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

from sketchd.places import is_vacant, own_places
from sketchd.printing import log_to_stderr
from sketchd.view.answers import Answers
from sketchd.view.browser import opened_privately
from sketchd.view.collection import Collection
from sketchd.view.folder import BoardFolder
from sketchd.view.following import Follower
from sketchd.view.keeping import Keeper
from sketchd.view.mirror import Mirror
from sketchd.view.models import Models
from sketchd.view.opening import ReadDrawings
from sketchd.view.own_daemon import Endpoints, own_daemon
from sketchd.view.page_claim import claimed_page
from sketchd.view.requesting import Requester
from sketchd.view.server import Server, listen
from sketchd.view.tally import CheckTrainable

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Options:
    endpoints: Endpoints
    port: int
    opens_browser: bool
    collect: Path | None
    read_drawings: ReadDrawings
    check_trainable: CheckTrainable


def run(options: Options) -> None:
    """Serve until SIGINT, SIGTERM or SIGHUP."""
    log_to_stderr("sketchd view: ")
    logging.getLogger("sketchd").setLevel(logging.INFO)
    with suppress(asyncio.CancelledError):
        asyncio.run(_serve(options))


async def _serve(options: Options) -> None:
    _cancel_on_signals()
    data, endpoints = own_places().model.parent, options.endpoints
    collection = Collection(options.collect or data / "collected.ndjson")
    async with AsyncExitStack() as stack:
        listener = stack.enter_context(listen(options.port))  # first, so that a busy port starts no daemon
        folder = stack.enter_context(BoardFolder.claimed(data / "boards"))
        if is_vacant(endpoints.control):
            await stack.enter_async_context(own_daemon(endpoints))
        mirror = Mirror(stack.enter_context(claimed_page(endpoints.control)))
        if folder.number > 1:
            log.info("another view has the board, so this one has a board of its own")
            mirror.set_state("view.further")
        requester = stack.enter_context(Requester(endpoints.control, mirror.board_page))
        keeper = Keeper(folder, mirror, requester)
        follower = stack.enter_context(Follower(endpoints, mirror, keeper))
        await follower.follow_once()
        await stack.enter_async_context(keeper.saving())

        models = Models(collection.path, data / "trained", mirror, requester)
        stack.callback(models.stop_training)
        read, check = options.read_drawings, options.check_trainable
        answers = Answers(mirror, requester, folder, keeper, collection, models, read, check)
        server = Server(listener, secrets.token_urlsafe(), mirror, answers)
        await stack.enter_async_context(server.running())
        if options.opens_browser:
            stack.enter_context(opened_privately(server.link))
        log.info("open this link, and keep it to yourself. Ctrl-C stops.")
        print(server.link, flush=True)
        while True:
            await follower.follow_once()


def _cancel_on_signals() -> None:
    """Only once, so that a second Ctrl-C cannot cut short the last save."""
    task = asyncio.current_task()
    assert task
    for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
        asyncio.get_running_loop().add_signal_handler(number, lambda: task.cancelling() or task.cancel())
