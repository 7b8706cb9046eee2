"""The view's requests to the daemon."""

from typing import Any

import msgspec
from msgspec.structs import replace

from sketchd.client import Client
from sketchd.protocol import PageStroke
from sketchd.view.mirror import DRAWING_PAGE
from sketchd.view.worker import Worker


class Requester(Worker):
    def __init__(self, control: str) -> None:
        self._client = Client(control, page=DRAWING_PAGE)
        super().__init__(self._client.close)

    async def request(self, op: str, keys: dict[str, Any]) -> dict[str, Any]:
        return await self._call(lambda: self._client.request(op, **keys))

    async def put_back(self, lost: list[PageStroke]) -> None:
        """Load what a restart took from the drawing page, under anything that has been drawn since."""

        def load() -> None:
            page = self._client.snapshot()
            # Each stroke once: another view, or an attempt that was cut short, may have put some back.
            by_ink = {msgspec.json.encode(stroke.points): stroke for stroke in (*lost, *page.strokes)}
            self._client.load(replace(page, strokes=list(by_ink.values()), symbols=[]))

        await self._call(load)
