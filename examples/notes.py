"""The heart of a note app: it shows ink at once, and swaps it for a clean shape when that settles.

    python notes.py note.svg < strokes

Each line of input is a stroke, [[x, y], ...], and stands in for a toolkit's pen-up event. The SVG file
stands in for its window.
"""

import json
import os
import sys
from pathlib import Path

from sketchd.client import Client, PageCopy, Subscriber
from sketchd.protocol import PageUpdated
from sketchd.render import to_svg


def paint(note: PageCopy, window: Path) -> None:
    # The ink is kept under its shape, so it shows again if a later stroke withdraws that.
    shapes = [symbol for symbol in note.symbols.values() if symbol.geometry and symbol.state != "provisional"]
    window.write_text(to_svg(shapes, note.strokes.values()), encoding="utf-8")


def main(window: Path) -> None:
    with Subscriber() as subscriber, Client(page=f"notes-{os.getpid()}") as client:

        def catch_up(stroke: int) -> PageCopy:
            next(m for m in subscriber if m.page == client.page and m.event == PageUpdated(stroke))
            return subscriber.pages[client.page]

        try:
            note = PageCopy()
            for line in filter(str.strip, sys.stdin):
                note = catch_up(client.stroke(json.loads(line)))
                paint(note, window)
            client.flush()  # the note is finished, so there is no need to wait for a pause
            for symbol in client.snapshot().symbols:
                note.apply(symbol)
            paint(note, window)
        finally:
            client.close_page()


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__))
