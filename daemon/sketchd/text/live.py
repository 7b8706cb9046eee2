"""`sketchd transcribe`: a client that reads each block of handwriting once it has settled.

It keeps the pages in memory only, and logs neither ink nor words.
"""

import logging
from collections.abc import Iterable

from sketchd.client import Client, Listener, Subscriber, UnreachableError
from sketchd.errors import SketchdError
from sketchd.ink.drawing import Stroke
from sketchd.page.symbols import ink_of
from sketchd.protocol import Message, PageLoaded, PageSymbol, RefusedError
from sketchd.text.model import TextModel, is_unread
from sketchd.text.transcript import Transcript

log = logging.getLogger(__name__)


def run(model: TextModel, publish: str | None, control: str | None) -> None:
    """Until it is interrupted."""
    with Listener((), publish) as listener:
        if not listener.has_message(timeout=1):
            log.info("waiting for the daemon at %s", listener.endpoint)
            listener.has_message(timeout=None)
    with Subscriber(publish, control) as subscriber, Client(control) as client:
        log.info("ready")
        transcriber = Transcriber(model, subscriber, client)
        while True:
            transcriber.step(timeout=None)


class Transcriber:
    def __init__(self, model: TextModel, subscriber: Subscriber, client: Client) -> None:
        self._model = model
        self._subscriber = subscriber
        self._client = client
        # By page and id, oldest first. An entry is out of date unless the page still has that very object.
        self._waiting: dict[tuple[str, int], PageSymbol] = {}
        self._daemon_is_silent = False  # it did not answer, and has sent nothing since

    @property
    def _has_work(self) -> bool:
        return bool(self._waiting) and not self._daemon_is_silent

    def step(self, timeout: float | None) -> None:
        """Read one block, or if none is waiting, wait for a message."""
        self._catch_up(0 if self._has_work else timeout)
        if not self._has_work:
            return
        (page, _), symbol = self._waiting.popitem()  # the newest, which is what the user is looking at
        if not self._is_current(page, symbol):
            return
        strokes = self._subscriber.pages[page].strokes
        ink = ink_of(symbol, {each: Stroke.from_points(strokes[each].points) for each in symbol.strokes})
        transcript = self._model.read(ink)
        self._catch_up(
            0
        )  # meanwhile the ink may have changed, or a new daemon may have given out the same id
        if transcript and self._is_current(page, symbol):
            self._send(page, symbol, transcript)

    def _catch_up(self, timeout: float | None) -> None:
        while message := self._subscriber.receive(timeout):
            timeout, self._daemon_is_silent = 0, False
            for symbol in _symbols_in(message):
                if message.page is not None and is_unread(symbol) and symbol.state != "provisional":
                    self._waiting[message.page, symbol.id] = symbol

    def _is_current(self, page: str, symbol: PageSymbol) -> bool:
        copy = self._subscriber.pages.get(page)
        return (
            copy is not None
            and copy.symbols.get(symbol.id) is symbol
            and copy.strokes.keys() >= {*symbol.strokes}
        )

    def _send(self, page: str, symbol: PageSymbol, transcript: Transcript) -> None:
        self._client.page = page
        try:
            self._client.transcribe(symbol.id, transcript.text, transcript.confidence)
        except RefusedError as refusal:
            if refusal.code == "unknown_op":
                raise SketchdError(
                    "the daemon is too old to take transcripts: upgrade and restart it"
                ) from None
            if refusal.code != "unknown_symbol":  # which only means that it has just gone
                log.warning("the daemon refused a transcript: %s", refusal.code)
        except UnreachableError as error:
            log.warning("%s", error)
            self._waiting[page, symbol.id] = symbol
            self._daemon_is_silent = True


def _symbols_in(message: Message) -> Iterable[PageSymbol]:
    match message.event:
        case PageSymbol() as symbol:
            return [symbol]
        case PageLoaded() as loaded:
            return loaded.symbols
    return ()
