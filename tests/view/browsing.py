"""A real `sketchd view`, Chromium and synthetic ink: for tests, the README's picture and a benchmark."""

import asyncio
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
from playwright.async_api import CDPSession
from playwright.sync_api import sync_playwright

from sketchd.places import own_places
from sketchd.service.demo_recording import SHAPES, trace

CHROMIUM = shutil.which("chromium-headless-shell") or shutil.which("chromium")

_turns = np.linspace(0, 2 * np.pi, 40)
_heart = 16 * np.sin(_turns) ** 3 - 1j * (np.cos(np.outer(_turns, (1, 2, 3, 4))) @ (13, -5, -2, -1))
OUTLINES = SHAPES | {
    "heart": [_heart],
    "bolt": [[14, 18j, 10 + 18j, 5 + 36j, 22 + 13j, 12 + 13j, 14]],
    "house": [[14j, 32j, 26 + 32j, 26 + 14j], [-4 + 17j, 13, 30 + 17j]],
}


def ink(label, centre, width, tilt=0.0):
    """Synthetic strokes, as lists of points."""
    strokes = [trace(corners)[::2] @ (1, 1j) for corners in OUTLINES[label]]
    every = np.concatenate(strokes)
    middle = complex(every.real.min() + every.real.max(), every.imag.min() + every.imag.max()) / 2
    turn = width / np.ptp(every.real) * np.exp(1j * tilt)
    placed = [(stroke - middle) * turn + complex(*centre) for stroke in strokes]
    return [np.column_stack((stroke.real, stroke.imag)).round(2).tolist() for stroke in placed]


@contextmanager
def private_places():
    """Endpoints, config and examples of its own, and no pens. A socket's path must be short."""
    with TemporaryDirectory() as folder:
        kinds = "RUNTIME_DIR", "CONFIG_HOME", "DATA_HOME"
        with patch.dict(os.environ, {f"XDG_{kind}": str(Path(folder, kind.lower())) for kind in kinds}):
            places = own_places()
            places.config.parent.mkdir(parents=True)
            places.config.write_text('device = "none"')
            yield places


def boards_folder():
    return own_places().model.with_name("boards")


def view_command(*arguments):
    """It names the endpoints, or it would use the system's service if that were running."""
    places = own_places()
    endpoints = f"--publish={places.publish}", f"--control={places.control}"
    return [sys.executable, "-m", "sketchd", "view", *endpoints, *map(str, arguments)]


@contextmanager
def running_view(*arguments, command=None):
    """Gives the process, with the `link` that it printed."""
    command = command or view_command("--no-browser", *arguments)
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            process.link = process.stdout.readline().strip()
            assert process.link, process.stderr.read()
            yield process
        finally:
            process.terminate()


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


def draw(tab, strokes, on="#canvas", pointer="mouse", button="left"):
    """With real input events, at points within the element. `pointer` is mouse, pen or touch."""
    box = tab.locator(on).bounding_box()
    devtools = tab.context.new_cdp_session(tab)

    def event(phase, x, y):
        place = {"x": box["x"] + x, "y": box["y"] + y}
        if pointer == "touch":
            kind = ("touchStart", "touchMove", "touchEnd")[phase]
            return "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [place][: phase < 2]}
        kind = ("mousePressed", "mouseMoved", "mouseReleased")[phase]
        details = {"button": button, "clickCount": 1, "pointerType": pointer}
        return "Input.dispatchMouseEvent", {"type": kind, **place, **details}

    async def send_together(events):
        await asyncio.gather(*(CDPSession(devtools._impl_obj).send(*each) for each in events))

    for first, *rest in strokes:
        moves = [event(1, *point) for point in rest]
        # The blocking `send` waits a frame for each event, whereas a pen sends several in one.
        devtools._sync(send_together([event(0, *first), *moves]))
        devtools.send(*event(2, *(rest or [first])[-1]))
    devtools.detach()


def teach(tab, label, outline=None):
    """As a newcomer does."""
    draw(tab, ink(outline or label, (140, 75), 70), on="#teach-pad svg")
    tab.get_by_label("Name it", exact=True).fill(label)
    tab.locator("#teach").click()
