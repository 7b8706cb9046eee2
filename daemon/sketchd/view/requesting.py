"""The view's requests to the daemon."""

from typing import Any

from sketchd.client import Client
from sketchd.protocol import Snapshot
from sketchd.view.board import Board
from sketchd.view.worker import Worker

_LOAD_TIMEOUT_S = 60  # for each part, whose hundreds of strokes may have to be read on a slow machine


class Requester(Worker):
    def __init__(self, control: str, board_page: str) -> None:
        self._client = Client(control, page=board_page)
        super().__init__(self._client.close)

    async def request(self, op: str, keys: dict[str, Any]) -> dict[str, Any]:
        return await self._call(lambda: self._client.request(op, **keys))

    async def snapshot(self, page: str | None = None) -> Snapshot:
        return await self._call(lambda: self._client.snapshot(page))

    async def load(self, board: Board, *, reread: bool = False) -> Snapshot:
        """Returns the page as it is afterwards."""

        def load() -> Snapshot:
            with Client(self._client.endpoint, page=self._client.page, timeout=_LOAD_TIMEOUT_S) as client:
                client.load(Snapshot("", 0, board.strokes, board.symbols), reread=reread)
                return client.snapshot()

        return await self._call(load)
