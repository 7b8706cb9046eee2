"""`sketchd transcribe`: a client that reads each block of handwriting once it has settled.

It keeps the pages in memory only, and logs neither ink nor words.
"""

import logging
from collections.abc import Iterable
from dataclasses import asdict

from sketchd.client import Client, Listener, Subscriber, UnreachableError
from sketchd.errors import SketchdError
from sketchd.ink.drawing import Stroke
from sketchd.page.symbols import ink_of
from sketchd.protocol import Message, PageLoaded, PageSymbol, RefusedError
from sketchd.text.model import TextModel, is_unread
from sketchd.text.transcript import Transcript

log = logging.getLogger(__name__)

_RETRY_S = 60  # after the daemon did not answer, unless it sends a message sooner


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
            transcriber.step()


class Transcriber:
    def __init__(self, model: TextModel, subscriber: Subscriber, client: Client) -> None:
        self._model = model
        self._subscriber = subscriber
        self._client = client
        # By page and id, oldest first. An entry is out of date unless the page still has that very object.
        self._waiting: dict[tuple[str, int], PageSymbol] = {}

    def step(self, timeout: float | None = None) -> None:
        """Read one block, or if none is waiting, wait for a message."""
        self._catch_up(0 if self._waiting else timeout)
        if not self._waiting:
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
            timeout = 0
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
        try:
            self._client.request("transcribe", page=page, symbol=symbol.id, **asdict(transcript))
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
            self._catch_up(_RETRY_S)


def _symbols_in(message: Message) -> Iterable[PageSymbol]:
    match message.event:
        case PageSymbol() as symbol:
            return [symbol]
        case PageLoaded() as loaded:
            return loaded.symbols
    return ()
