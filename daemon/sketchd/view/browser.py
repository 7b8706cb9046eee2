"""Opening the link without showing its token to other users, who can read any process's arguments."""

import html
import os
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


@contextmanager
def opened_privately(link: str) -> Iterator[None]:
    """The browser is given a file that only this user can read, which leads on to the link."""
    with TemporaryDirectory(prefix="sketchd-view-") as folder:
        doorway = Path(folder, "open.html")
        doorway.write_text(f'<!doctype html><meta http-equiv="refresh" content="0;url={html.escape(link)}">')
        # With no display, `webbrowser` would hand the terminal to a text browser.
        if any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))):
            # It may wait for the browser to end.
            threading.Thread(target=webbrowser.open, args=[doorway.as_uri()], daemon=True).start()
        yield
