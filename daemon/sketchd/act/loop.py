"""The main loop: it follows the daemon, and acts on each commit or says why it does not."""

import logging
import math
from collections.abc import Hashable

import msgspec

from sketchd.act.actions import Action
from sketchd.act.clock import now_s
from sketchd.act.errors import ActError
from sketchd.act.file import ActionsFile
from sketchd.act.freshness import Freshness
from sketchd.act.labels import check_labels
from sketchd.act.pages import WatchedPages
from sketchd.client import Client, Listener, UnreachableError
from sketchd.protocol import PEN_PAGE_PREFIX, GestureRejected, Message, PageCleared, PageSymbol, Status

log = logging.getLogger(__name__)

TOPICS = ("symbol.committed", "gesture.rejected", "page.updated", "page.cleared")  # none holds a stroke
ASKS_PER_DELAY = 4  # a gesture can seem older than it is by the time between two asks for the status

_REJECTIONS = {
    "tap": "it is only a tap",
    "unrecognised": "it is no known symbol",
    "text": "it looks like handwriting",
    "leftover_ink": "some of its ink is no symbol",
    "several_symbols": "it is several symbols, and `sequences` is off",
    "ink_lost": "some of its ink was lost",
}


class Actor:
    def __init__(
        self, file: ActionsFile, actions: dict[str, list[Action]], listener: Listener, client: Client
    ) -> None:
        self._file = file
        self._settings = file.settings
        self._actions = actions
        self._listener = listener
        self._client = client
        self._pages = WatchedPages(file.settings, client)
        self._freshness = Freshness(self._settings.max_delay_ms / 1000)
        self._ask_at_s = 0.0  # infinite while the daemon is away
        self._checked: object = None  # what the daemon offered when the file was last checked
        self._ink_seqs: dict[str, int] = {}  # by page, of its last stroke
        self._acted_s: dict[str, float] = {}  # by label
        self._states: dict[Hashable, str | None] = {}

    def run(self) -> None:
        """Until it is interrupted."""
        while True:
            try:
                if now_s() >= self._ask_at_s:
                    self._ask_for_status()
                wait_s = None if self._ask_at_s == math.inf else self._ask_at_s - now_s()
                if message := self._listener.receive(wait_s):
                    self._handle(message)
            except UnreachableError as error:
                self._log_change("daemon", f"waiting for the daemon: {error}")
                self._ask_at_s = math.inf
                self._listener.ask_for_status()  # a daemon that wakes up will answer, as will a new one

    def _ask_for_status(self) -> None:
        asked_s = now_s()
        reply = self._client.request("status")
        status = msgspec.convert(reply, Status)
        self._freshness.note_answer(reply["run"], reply["seq"], asked_s, now_s())
        self._ask_at_s = asked_s + self._settings.max_delay_ms / 1000 / ASKS_PER_DELAY
        self._check_file(status)
        self._pages.update(reply["run"], status)
        if self._freshness.is_recovering:
            self._log_change(
                "daemon", "the daemon or this program was held up: gestures since then are dropped"
            )
        else:
            self._log_change("daemon", "ready")
        self._log_change("pens", self._pages.pen_complaint(status))

    def _check_file(self, status: Status) -> None:
        """A fault stops us at the start. Later it is only logged, so that other gestures go on working."""
        if (offered := (status.model, status.vocabularies, status.counters.reloads)) == self._checked:
            return
        try:
            check_labels(self._file, self._client, status)
            self._log_change("file", None)
        except ActError as error:
            if self._checked is None:
                raise ActError(f"{self._file.path}: {error}") from None
            self._log_change("file", f"{self._file.path}: {error}")
        self._checked = offered

    def _handle(self, message: Message) -> None:
        page, event = message.page, message.event
        if page is None or self._ask_at_s == math.inf:
            self._ask_at_s = 0  # a pen may have come, or the daemon may be back
        if page is None:
            return
        if isinstance(event, PageSymbol):
            self._handle_commit(message, page, event)
        elif not self._pages.watches(page):
            return
        elif isinstance(event, PageCleared):
            self._ask_at_s = 0  # it may have been closed
        elif isinstance(event, GestureRejected):
            log.info("no action for a drawing on %r: %s", page, _REJECTIONS.get(event.reason, event.reason))
        elif message.seq is not None:
            self._ink_seqs[page] = message.seq
            objection = self._pages.objection(page)  # a page in diagram mode has no commit to say this about
            self._log_change(("page", page), objection and f"not obeying {page!r}: {objection}")

    def _handle_commit(self, message: Message, page: str, symbol: PageSymbol) -> None:
        if not (symbol.gesture or self._pages.watches(page)):
            return  # some app's diagram
        subject = f"{symbol.label!r} ({symbol.confidence:.0%}) on {page!r}"
        deadline_s = self._freshness.deadline_s(message.run, self._ink_seqs.get(page, 0), message.seq or 0)
        if objection := self._objection(page, symbol, deadline_s):
            log.info("no action for %s: %s", subject, objection)
            return
        self._acted_s[symbol.label] = now_s()
        for action in self._actions[symbol.label]:
            log.info("%s: %s%s", subject, "" if action.perform else "would ", action.description)
            if action.perform:
                action.perform(deadline_s)

    def _objection(self, page: str, symbol: PageSymbol, deadline_s: float) -> str | None:
        """Why a commit is not to be acted on, if it is not."""
        settings = self._settings
        if not self._pages.watches(page):
            return "the page is not in the file's `pages`"
        if not symbol.gesture:
            return "it is part of a diagram, and no gesture"
        if page.startswith(PEN_PAGE_PREFIX) and not symbol.pen:
            return "an app drew, corrected or interrupted it on the pen's page"
        if symbol.label not in self._actions:
            return "the file has none for this label"
        if symbol.confidence < settings.min_confidence:
            return f"min_confidence is {settings.min_confidence:g}"
        if (now_s() - self._acted_s.get(symbol.label, -math.inf)) * 1000 < settings.cooldown_ms:
            return f"it acted less than {settings.cooldown_ms:g} ms ago (cooldown_ms)"
        if now_s() > deadline_s:
            return f"it may be more than {settings.max_delay_ms:g} ms late (max_delay_ms)"
        return self._pages.objection(page)

    def _log_change(self, subject: Hashable, state: str | None) -> None:
        """A state that lasts is logged once."""
        if state and state != self._states.get(subject):
            log.info("%s", state)
        self._states[subject] = state
