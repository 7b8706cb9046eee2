"""Keeps the board: on disk after each change, and on the daemon's page through restarts of either."""

import asyncio
import logging
import math
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from msgspec.structs import replace

from sketchd.client import RefusedError, UnreachableError
from sketchd.errors import SketchdError
from sketchd.protocol import Snapshot
from sketchd.view.backlog import Backlog
from sketchd.view.board import EMPTY, Board
from sketchd.view.errors import ViewError
from sketchd.view.folder import BoardFolder
from sketchd.view.mirror import Mirror
from sketchd.view.requesting import Requester
from sketchd.view.wording import sentence

log = logging.getLogger(__name__)

_SAVE_AFTER_S = 0.3  # so that the messages of an edit, and of a few quick strokes, share one write
_RETRY_AFTER_S = 2
# Any other refusal, such as for lack of memory, says nothing about the board's file.
_FAULTS_OF_BOARD = "bad_request", "bad_stroke", "too_large", "page_full", "unknown_stroke", "unknown_symbol"


class Keeper:
    def __init__(self, folder: BoardFolder, mirror: Mirror, requester: Requester) -> None:
        self.editing = asyncio.Lock()  # no edit may come between putting a board away and replacing it
        self.backlog = Backlog(mirror, requester, self.editing)
        self._writing = asyncio.Lock()
        self._folder = folder
        self._mirror = mirror
        self._requester = requester
        # The daemon's page has been the board since this message of this run.
        self._run: str | None = None
        self._seq = math.inf
        self._retry_at = -math.inf
        try:
            self._board = self._written = folder.read()
        except ViewError as error:
            self._set_aside(error)
        self.backlog.take_over(self._board.waiting)

    @property
    def is_restored(self) -> bool:
        return self._run == self._mirror.run

    def take_from_mirror(self) -> None:
        """Unless the mirror shows a daemon that has lost the board, or a board that is being replaced."""
        if self.is_restored and self._mirror.seq > self._seq:
            self._board = Board.of(self._mirror.board)

    async def restore(self) -> None:
        """Put the board on the daemon's page, under anything else that has been drawn there."""
        if time.monotonic() < self._retry_at:
            return
        async with self.editing:
            with suppress(UnreachableError):  # the caller tries again
                try:
                    found = Board.of(page := await self._requester.snapshot())
                    if (merged := self._board.under(found)) is not found:
                        page = await self._requester.load(merged)
                except RefusedError as error:
                    if error.code not in _FAULTS_OF_BOARD:
                        self._retry_at = time.monotonic() + _RETRY_AFTER_S
                        self._mirror.set_state("view.saving", problem=sentence(error))
                        return
                    await self._write()
                    self._set_aside(error)
                    page = await self._requester.snapshot()
                self._follow_from(page)

    async def replace(self, board: Board, *, reread: bool = False) -> bool:
        """The present board joins the earlier ones, unless it is empty. Returns whether it did."""
        async with self.editing:
            old = Board.of(page := await self._requester.snapshot())
            if page.run != self._run:
                raise ViewError("the daemon has just restarted, so try again")
            name = None if old.is_empty else await asyncio.to_thread(self._folder.put_away, old)
            self._board, self._seq = old, math.inf
            try:
                self._follow_from(await self._requester.load(board, reread=reread))
            except SketchdError as error:
                self._run = None  # in case the daemon has gone, and the next line fails too
                self._follow_from(await self._requester.load(old))
                if name:
                    self._folder.delete_earlier(name)
                raise ViewError(f"that cannot be opened: {error}") from None
            self.backlog.take_over(board.waiting)
        await self._write()
        return name is not None

    @asynccontextmanager
    async def saving(self) -> AsyncIterator[None]:
        tasks = asyncio.create_task(self._save_changes()), asyncio.create_task(self.backlog.retry_forever())
        try:
            yield
        finally:
            for task in tasks:
                task.cancel()
            await self._save_last()

    async def _save_changes(self) -> None:
        while True:
            await self._mirror.board_changed.wait()
            await asyncio.sleep(_SAVE_AFTER_S)
            self._mirror.board_changed.clear()
            self.take_from_mirror()
            try:
                await asyncio.shield(self._write())  # a write cannot be stopped, so it must keep its lock
            except ViewError as error:
                advice = "Changes are not being kept, so download the board"
                self._mirror.set_state("view.saving", problem=f"{sentence(error)} {advice}.")
                self._mirror.board_changed.set()
                await asyncio.sleep(_RETRY_AFTER_S)
            else:
                self._mirror.set_state("view.saving", problem="")

    async def _save_last(self) -> None:
        """The daemon may have edits whose messages are still on their way."""
        self.take_from_mirror()
        await self._write()  # first, since a daemon that is ending too would keep us waiting
        if self._mirror.is_online and self._seq < math.inf:
            with suppress(UnreachableError, RefusedError):
                if (page := await self._requester.snapshot()).run == self._run:
                    self._board = Board.of(page)
                    await self._write()
                    await self._requester.request("close", {})  # or the next user's view would show it

    async def _write(self) -> None:
        async with self._writing:
            if (board := replace(self._board, waiting=self.backlog.strokes)) != self._written:
                await asyncio.to_thread(self._folder.write, board)
                self._written = board

    def _follow_from(self, page: Snapshot) -> None:
        self._board, self._run, self._seq = Board.of(page), page.run, page.seq
        self._mirror.board_changed.set()

    def _set_aside(self, error: SketchdError) -> None:
        news = f"the last board could not be opened: {error}. Its file is kept as {self._folder.set_aside()}"
        log.warning("%s", news)
        self._mirror.set_state("view.damage", problem=sentence(news))
        self._board = self._written = EMPTY
