"""The pages whose gestures count, and their settings.

A page is configured when it appears, and again when the daemon may have reset it. If another client changes
it after that, it is left so and not obeyed. To change it back could wipe out a diagram, and act on the
shapes that are meant for it.
"""

import logging
from typing import Any

import msgspec

from sketchd.act.file import EVERY_PEN, Settings
from sketchd.client import Client, RefusedError
from sketchd.protocol import PEN_PAGE_PREFIX, Status

log = logging.getLogger(__name__)


class WatchedPages:
    def __init__(self, settings: Settings, client: Client) -> None:
        self._client = client
        self._names = settings.pages
        self._settings: dict[str, Any] = {"mode": "gesture"} | msgspec.to_builtins(settings.page)
        self._run, self._reloads = "", 0
        self._configured: dict[str, dict[str, Any]] = {}  # by page, our settings as the daemon gave them back
        self._changed: set[str] = set()  # by another client
        self._refused: set[str] = set()

    def watches(self, page: str) -> bool:
        return page in self._names or (EVERY_PEN in self._names and page.startswith(PEN_PAGE_PREFIX))

    def pen_complaint(self, status: Status) -> str | None:
        """Why no pen is obeyed, if the file asks for one."""
        pens = [pen.page for pen in status.devices]
        if any(map(self.watches, pens)) or not any(name.startswith(PEN_PAGE_PREFIX) for name in self._names):
            return None
        if pens:
            return f"`pages` names no pen that is plugged in: did you mean {' or '.join(map(repr, pens))}?"
        return "there is no pen: plug one in, or try `sketchd doctor`"

    def update(self, run: str, status: Status) -> None:
        """Configure the pages that are new, were closed or may have been reset."""
        kept = set(status.pages) if run == self._run else set()
        if status.counters.reloads != self._reloads:  # a new config resets the pens' pages
            kept &= self._changed
        self._run, self._reloads = run, status.counters.reloads
        self._configured = {page: settings for page, settings in self._configured.items() if page in kept}
        self._changed &= kept
        named = [page for page in self._names if page != EVERY_PEN]
        for page in [*named, *status.pages, *(pen.page for pen in status.devices)]:
            if self.watches(page) and page not in self._configured:
                self._configure(page)

    def objection(self, page: str) -> str | None:
        """Why the page is not to be obeyed just now, if it is not."""
        if page not in self._configured:
            return "the page does not have this file's settings"
        if not (present := self._client.request("settings", page=page)["settings"]):
            return None  # an app may close its page straight after a gesture
        for key, value in self._configured[page].items():
            if present[key] != value:
                self._changed.add(page)
                return f"another client set the page's {key} to {msgspec.json.encode(present[key]).decode()}"
        self._changed.discard(page)
        return None

    def _configure(self, page: str) -> None:
        try:
            reply = self._client.request("configure", page=page, **self._settings)
        except RefusedError as error:
            if page not in self._refused:
                log.error("cannot watch %r for now: %s", page, error)
            self._refused.add(page)
        else:
            self._configured[page] = {key: reply[key] for key in self._settings}
            self._refused.discard(page)
            log.info("watching %r, in gesture mode", page)
