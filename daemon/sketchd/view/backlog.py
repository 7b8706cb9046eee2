"""The strokes that were drawn on the board, and that the daemon does not have yet.

They are saved with the board, so ink that is drawn while the daemon is away outlasts the tab and the view.
"""

import asyncio

from sketchd.client import RefusedError, UnreachableError
from sketchd.view.board import WaitingStroke
from sketchd.view.mirror import Mirror
from sketchd.view.requesting import Requester
from sketchd.view.wording import sentence

_RETRY_AFTER_S = 0.3
_FAULTS_OF_STROKE = "bad_request", "bad_stroke", "too_large"  # waiting would not mend these


class Backlog:
    """Tabs hear of it in `view.waiting`. `editing` is the lock that keeps the board's edits in order."""

    def __init__(self, mirror: Mirror, requester: Requester, editing: asyncio.Lock) -> None:
        self._mirror = mirror
        self._requester = requester
        self._editing = editing
        self._waiting: list[WaitingStroke] = []
        self._arriving: list[WaitingStroke] = []  # they must not overtake edits that were asked for earlier
        self._is_in_doubt = False  # whether the daemon may have taken one without our hearing of it

    @property
    def strokes(self) -> list[WaitingStroke]:
        return self._waiting + self._arriving

    async def draw(self, stroke: WaitingStroke) -> None:
        self._arriving.append(stroke)
        self._mirror.board_changed.set()
        async with self._editing:
            self._waiting.append(self._arriving.pop(0))
            await self._send()

    def take_over(self, saved: list[WaitingStroke]) -> None:
        if saved:
            self._waiting += saved
            self._is_in_doubt = True

    def undo(self) -> bool:
        """Drop the newest, and return whether there was one. The caller holds the lock."""
        if not self._waiting:
            return False
        self._waiting.pop()
        self._mirror.board_changed.set()
        self._announce()
        return True

    async def retry_forever(self) -> None:
        while True:
            await asyncio.sleep(_RETRY_AFTER_S)
            if self._waiting:
                async with self._editing:
                    await self._send()

    async def _send(self) -> None:
        try:
            if self._mirror.is_online and self._is_in_doubt:
                taken = {stroke.ref for stroke in (await self._requester.snapshot()).strokes}
                self._waiting = [stroke for stroke in self._waiting if stroke.ref not in taken]
                self._is_in_doubt = False
                self._mirror.board_changed.set()
            while self._mirror.is_online and self._waiting:
                oldest = self._waiting[0]
                await self._requester.request("stroke", {"points": oldest.points, "ref": oldest.ref})
                del self._waiting[0]
                self._mirror.board_changed.set()
        except UnreachableError as error:
            self._is_in_doubt = True
            self._announce(sentence(error))
        except RefusedError as error:
            self._announce(sentence(error))
            if error.code in _FAULTS_OF_STROKE:  # a tab drops a stroke only once it has heard that it waits
                del self._waiting[0]
                self._announce(sentence(error))
        else:
            self._announce()

    def _announce(self, problem: str = "") -> None:
        self._mirror.set_state("view.waiting", strokes=list(self._waiting), problem=problem)
