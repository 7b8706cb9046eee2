"""Carries out what a browser tab asks."""

import asyncio
import logging
from dataclasses import dataclass, field
from typing import Any

import msgspec

from sketchd.errors import SketchdError
from sketchd.ink.drawing import Drawing, Stroke
from sketchd.view import asks
from sketchd.view.board import EMPTY, Board, starts_like_board
from sketchd.view.collection import Collection
from sketchd.view.downloads import document
from sketchd.view.errors import ViewError
from sketchd.view.folder import BoardFolder
from sketchd.view.keeping import Keeper
from sketchd.view.mirror import BOARD_PAGE, Mirror
from sketchd.view.models import Models
from sketchd.view.opening import ReadDrawings, describe_left_out, laid_out, read_pages
from sketchd.view.requesting import Requester
from sketchd.view.tally import CheckTrainable, tally
from sketchd.view.wording import sentence

log = logging.getLogger(__name__)

Reply = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Answers:
    mirror: Mirror
    requester: Requester
    folder: BoardFolder
    keeper: Keeper
    collection: Collection
    models: Models
    read_drawings: ReadDrawings
    check_trainable: CheckTrainable
    _collecting: asyncio.Lock = field(default_factory=asyncio.Lock)  # so that tallies come in order

    async def answer(self, text: str) -> bytes:
        """One JSON object, with `ok` as in the daemon's replies."""
        reply: Reply = {"ok": False}
        try:
            if (ticket := msgspec.json.decode(text, type=asks.Ticketed).ticket) is not None:
                reply["ticket"] = ticket
            reply |= await self._carry_out(msgspec.json.decode(text, type=asks.Ask)) | {"ok": True}
        except SketchdError as error:
            reply["error"] = sentence(error)
        except Exception:  # the tab is waiting for a reply, whatever happened
            log.exception("a request from the page failed")
            reply["error"] = "That did not work. The terminal of sketchd view has the details."
        return msgspec.json.encode(reply)

    async def _carry_out(self, ask: asks.Ask) -> Reply:
        match ask:
            case asks.OfDaemon():
                return await self._request(ask.op, ask.page, ask.keys)
            case asks.Draw():
                await self.keeper.backlog.draw(ask.stroke)
            case asks.UseVocabularies():
                await self._request("configure", BOARD_PAGE, {"vocabularies": ask.names})
            case asks.Download():
                page = await self._latest(ask.page)
                return (await asyncio.to_thread(document, ask.format, page, tidy=ask.tidy))._asdict()
            case asks.ListBoards():
                return {"boards": await asyncio.to_thread(self.folder.earlier)}
            case asks.DeleteBoard():
                self.folder.delete_earlier(ask.name)
            case asks.NewBoard():
                return await self._replace_board(EMPTY)
            case asks.RereadBoard():
                return await self._replace_board(await self._latest(BOARD_PAGE), reread=True)
            case asks.OpenBoard():
                reply = await self._replace_board(await asyncio.to_thread(self.folder.read_earlier, ask.name))
                self.folder.delete_earlier(ask.name)  # it is on disk as the open board by now
                return reply
            case asks.OpenFile():
                return await self._open_file(ask)
            case asks.GetTally():
                async with self._collecting:
                    reply = await asyncio.to_thread(self._collect, ask)
                return reply | {"command": self.models.command(ask.with_shapes)}
            case asks.Train():
                self.models.train(ask.with_shapes)
            case asks.StopTraining():
                self.models.stop_training()
            case asks.ListModels():
                return {"models": await self.models.installed()}
            case asks.UseModel():
                await self.models.use(ask.name)
        return {}

    async def _request(self, op: str, page: str, keys: dict[str, Any]) -> Reply:
        page = self.mirror.daemons_name(page)
        if reserved := keys.keys() & {"op", "page", "self"}:
            raise ViewError(f"{reserved.pop()!r} does not belong among a request's keys")
        async with self.keeper.editing:
            if op == "undo" and page == self.mirror.board_page and self.keeper.backlog.undo():
                return {}
            self._require_daemon()
            return await self.requester.request(op, keys | {"page": page})

    async def _latest(self, page: str) -> Board:
        """With every edit that was asked for before this."""
        daemons_name = self.mirror.daemons_name(page)
        async with self.keeper.editing:
            if self.mirror.is_online:
                return Board.of(await self.requester.snapshot(daemons_name))
        waiting = self.keeper.backlog.strokes if page == BOARD_PAGE else []
        return Board.of(self.mirror.page(page)).with_ink(waiting)

    async def _replace_board(self, board: Board, *, reread: bool = False) -> Reply:
        self._require_daemon()
        return {"put_away": await self.keeper.replace(board, reread=reread)}

    async def _open_file(self, ask: asks.OpenFile) -> Reply:
        """Of a file of several pages, it first tells how many strokes each has."""
        if starts_like_board(ask.data):
            try:
                board = Board.decode(ask.data)
            except ViewError as error:
                raise ViewError(f"cannot open {ask.name}: {error}") from None
            return await self._replace_board(board)
        pages = await asyncio.to_thread(read_pages, ask.name, ask.data, self.read_drawings)
        if len(pages) > 1 and not ask.pages:
            return {"pages": [len(page.strokes) for page in pages]}
        first, last = sorted(ask.pages or (1, 1))
        if last > len(pages):
            raise ViewError(f"{ask.name} has no page {last}")
        chosen = pages[first - 1 : last]
        reply = await self._replace_board(await asyncio.to_thread(laid_out, chosen), reread=True)
        return reply | {"left_out": describe_left_out(chosen)}

    def _collect(self, ask: asks.GetTally) -> Reply:
        writer = ask.writer or None
        match ask:
            case asks.Collect():
                strokes = [Stroke.from_points(points) for points in ask.ink]
                self.collection.add(Drawing(strokes, ask.label.strip(), writer))
            case asks.Remove():
                self.collection.remove(example=ask.example, label=ask.label)
            case asks.PutBack():
                self.collection.put_back()
        check, unfolded = self.check_trainable, ask.unfolded
        counted = tally(self.collection, check, writer=writer, with_shapes=ask.with_shapes, unfolded=unfolded)
        return msgspec.structs.asdict(counted)

    def _require_daemon(self) -> None:
        if not self.mirror.is_online:
            raise ViewError("that needs the daemon, which is not running")
