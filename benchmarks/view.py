"""From pen-up to a symbol on screen in `sketchd view`, against the plain client, on a small and a full page.

    python benchmarks/view.py

It needs Chromium. The ink is synthetic. Each timed stroke is drawn over others, and then undone.
All the ink is in sight while the page is panned, and while all of it is selected and moved.
The two pages are in two tabs of two views, and are timed in turns, since a machine's speed drifts.
"""

import math
import sys
from contextlib import ExitStack
from functools import partial
from itertools import cycle
from pathlib import Path

import numpy as np

from common import print_table
from latency import round_trip
from sketchd.client import NUMBERED_TOPICS, Client, Listener
from sketchd.view.mirror import BOARD_PAGE

sys.path.append(str(Path(__file__).parents[1] / "tests/view"))
from browsing import chromium, draw, ink, private_places, running_view

PAGE_STROKES = 50, 2000
TURNS = 30
LABELS = "rectangle", "ellipse", "triangle", "star"
CENTRE = 450, 330
STAR = ink("star", CENTRE, 50)
GRID = [(20 + 18 * column, 20 + 16 * row) for row in range(40) for column in range(50)]

# Seconds from the pointer's lifting until the page has the symbol, and until the next frame has been painted.
STOPWATCH = """() => {
    window.timed = new Promise((resolve) => addEventListener("pointerup", ({ timeStamp }) => {
        const since = () => (performance.now() - timeStamp) / 1000;
        new MutationObserver((_, observer) => {
            observer.disconnect();
            const known = since();
            requestAnimationFrame(() => setTimeout(() => resolve([known, since()])));
        }).observe(document.getElementById("found"), { childList: true });
    }, { capture: true, once: true }));
}"""

# Seconds for each frame while the wheel turns, or an arrow key moves the selection, there and back.
FRAMES = """async (isMoving) => {
    const [frames, start] = [10, performance.now()];
    for (let frame = 0; frame < frames; frame++) {
        const [deltaX, key] = frame % 2 ? [-3, "ArrowLeft"] : [3, "ArrowRight"];
        const Kind = isMoving ? KeyboardEvent : WheelEvent;
        canvas.dispatchEvent(new Kind(isMoving ? "keydown" : "wheel", { deltaX, key, bubbles: true }));
        await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    }
    return (performance.now() - start) / 1000 / frames;
}"""


class Bench:
    def __init__(self, stack: ExitStack, browser, strokes: int) -> None:
        places = stack.enter_context(private_places())
        view = stack.enter_context(running_view())
        self._client = stack.enter_context(Client(places.control, page=BOARD_PAGE))
        self._publish = places.publish
        nearest = sorted(GRID, key=partial(math.dist, CENTRE))[:strokes]  # so both have ink under the star
        for self._client.page in BOARD_PAGE, "plain":  # the view is not told of the second
            for label, place in zip(cycle(LABELS), sorted(nearest)):
                self._client.stroke(*ink(label, place, 12))
        self._tab = browser.new_page(viewport={"width": 1280, "height": 800})
        self._tab.goto(view.link)
        self._tab.locator("#found button").first.wait_for()

    def turn(self) -> list[float]:
        with Listener(NUMBERED_TOPICS, self._publish) as listener:
            listener.wait_until_live()
            self._tab.wait_for_timeout(100)
            plain = round_trip(self._client, listener, *STAR)
        self._client.undo()
        self._tab.evaluate(STOPWATCH)
        draw(self._tab, STAR)
        times = self._tab.evaluate("window.timed")
        self._client.request("undo", page=BOARD_PAGE)
        self._tab.wait_for_timeout(100)
        panned = self._tab.evaluate(FRAMES, False)
        self._tab.wait_for_timeout(300)  # for the sharp painting that follows
        self._tab.keyboard.press("Control+a")
        self._tab.wait_for_timeout(300)
        moved = self._tab.evaluate(FRAMES, True)
        self._tab.keyboard.up("ArrowLeft")
        self._tab.keyboard.press("Escape")
        self._tab.wait_for_timeout(300)
        return [plain, *times, panned, moved]


def main() -> None:
    with chromium() as browser, ExitStack() as stack:
        benches = [Bench(stack, browser, strokes) for strokes in PAGE_STROKES]
        medians = np.median([[bench.turn() for bench in benches] for _ in range(TURNS)], axis=0)
    rows = [
        (f"{strokes:,} strokes", f"{1000 * plain:.1f} ms", *(f"{each / plain:.1f} times" for each in others))
        for strokes, (plain, *others) in zip(PAGE_STROKES, medians, strict=True)
    ]
    rows.append(("full against small", *(f"{ratio:.2f} times" for ratio in medians[1] / medians[0])))
    frames = "A frame of panning", "A frame of moving it all"
    headings = "Page", "Plain client", "Symbol in the browser", "Symbol on screen", *frames
    print_table("View", headings, rows)


if __name__ == "__main__":
    main()
