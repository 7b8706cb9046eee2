"""The view's requests to the daemon."""

from typing import Any

import msgspec
from msgspec.structs import replace

from sketchd.client import Client
from sketchd.protocol import PageStroke, PageSymbol, Snapshot
from sketchd.view.mirror import DRAWING_PAGE
from sketchd.view.worker import Worker


class Requester(Worker):
    def __init__(self, control: str) -> None:
        self._client = Client(control, page=DRAWING_PAGE)
        super().__init__(self._client.close)

    async def request(self, op: str, keys: dict[str, Any]) -> dict[str, Any]:
        return await self._call(lambda: self._client.request(op, **keys))

    async def put_back(self, lost: list[Snapshot]) -> None:
        """Load what restarts took from the drawing page, under anything that has been drawn since."""
        await self._call(lambda: self._client.load(_merged([*lost, self._client.snapshot()])))


def _merged(pages: list[Snapshot]) -> Snapshot:
    """Each stroke once, since another view or an attempt that was cut short may have put some back."""
    by_ink: dict[bytes, PageStroke] = {}
    symbols: list[PageSymbol] = []
    for page in pages:
        new_ids: dict[int, int] = {}
        for stroke in page.strokes:
            if (ink := msgspec.json.encode(stroke.points)) not in by_ink:
                new_ids[stroke.id] = len(by_ink)
                by_ink[ink] = replace(stroke, id=len(by_ink))
        symbols += (
            replace(symbol, strokes=tuple(new_ids[held] for held in symbol.strokes))
            for symbol in page.symbols
            if all(held in new_ids for held in symbol.strokes)
        )
    return replace(pages[-1], strokes=list(by_ink.values()), symbols=symbols)
