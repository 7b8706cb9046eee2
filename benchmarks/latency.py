"""From a stroke request to `page.updated` at a subscriber, against the same work on stock libraries.

    python benchmarks/latency.py FOLDER

Real daemons get real pages, side by side on one long page. They take turns with each other and with stock,
since a machine's speed drifts. Models are trained into FOLDER, unless they are there already.
"""

import re
import subprocess
import sys
import time
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from common import ink, model_in, print_table
from sketchd.client import NUMBERED_TOPICS, Client, Listener
from sketchd.errors import TeachingWarning
from sketchd.features.arrays import slices
from sketchd.ink.drawing import Drawing, Stroke
from sketchd.library.page import Page
from sketchd.model.folder import BUNDLED_MODEL, load_model
from sketchd.protocol import MAX_PEN_PAGE_STROKES, PageUpdated
from sketchd_training.synthesis.variation import Turn
from stock import Stock

STROKES_PER_TURN = 50
SHORT_PAGE, LONG_PAGE = 100, 5000
COMPARED = 400  # strokes, timed on a short page and again on a long one
EDITS = 50
TAUGHT = 200


class Daemon:
    def __init__(self, stack: ExitStack, model: Path) -> None:
        folder = stack.enter_context(TemporaryDirectory())
        publish, control = f"ipc://{folder}/publish", f"ipc://{folder}/control"
        options = (
            f"--model={model}",
            f"--taught={folder}/taught",
            f"--publish={publish}",
            f"--control={control}",
        )
        command = sys.executable, "-m", "sketchd", "run", "--config=/dev/null", "--device=none", *options
        self._process = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
        stack.callback(self._process.terminate)
        self.client = stack.enter_context(Client(control))
        self._listener = stack.enter_context(Listener(NUMBERED_TOPICS, publish))
        self._listener.wait_until_live(60)

    def round_trip(self, points: list[list[float]]) -> float:
        return round_trip(self.client, self._listener, points)

    def peak_mb(self) -> str:
        (peak_kb,) = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{self._process.pid}/status").read_text())
        return f"{int(peak_kb) / 1024:.0f}"


def round_trip(client: Client, listener: Listener, points: list[list[float]]) -> float:
    start = time.perf_counter()
    client.stroke(points)
    next(message for message in listener if isinstance(message.event, PageUpdated))
    return time.perf_counter() - start


def seconds(work, *arguments, **keys) -> float:
    start = time.perf_counter()
    work(*arguments, **keys)
    return time.perf_counter() - start


def denser(points: list[list[float]], factor: int) -> list[list[float]]:
    places = np.linspace(0, len(points) - 1, factor * len(points))
    channels = [np.interp(places, range(len(points)), channel) for channel in zip(*points, strict=True)]
    return np.column_stack(channels).round(3).tolist()


def side_by_side(pages: Sequence[Drawing]) -> Iterator[Stroke]:
    left = 0.0
    for page in pages:
        xs = np.concatenate([stroke.xy[:, 0] for stroke in page.strokes])
        yield from (
            Stroke(stroke.xy + np.array((left - xs.min(), 0)), stroke.t_ms) for stroke in page.strokes
        )
        left += 1.1 * np.ptp(xs)


def with_ten_times_the_classes(icons: Sequence[Drawing]) -> list[Drawing]:
    """Each label becomes ten, by the angle through which its drawings are turned."""
    turned = []
    for index, icon in enumerate(sorted(icons, key=lambda icon: icon.word)):
        turn = Turn(np.exp(0.2j * np.pi * (index % 10)), mirrored=False)
        turned.append(Drawing([*map(turn.of_stroke, icon.strokes)], f"{icon.word} {index % 10}", icon.writer))
    return turned


def main(folder: Path) -> None:
    warnings.simplefilter("ignore", TeachingWarning)  # some icons are alike
    icon_pages = ink("nicicon-pages/dev")
    icons = [stroke.points() for stroke in side_by_side(icon_pages * 3)]
    charts = [stroke.points() for stroke in side_by_side(ink("flowcharts/dev"))]
    notes = [stroke.points() for stroke in side_by_side(ink("notes/dev")[::-1])]
    icon_model = model_in(folder, "nicicon")
    many = model_in(folder, "140-classes", lambda: with_ten_times_the_classes(ink("nicicon/train")[::2]))
    stock, page = Stock(), Page(load_model(icon_model))
    times = defaultdict(list)
    with ExitStack() as stack:
        daemons = {
            "icons": (Daemon(stack, icon_model), icons),
            "notes": (Daemon(stack, BUNDLED_MODEL), notes),
            "bundled": (Daemon(stack, BUNDLED_MODEL), charts),
            "flowcharts": (Daemon(stack, model_in(folder, "flowcharts")), charts),
            "taught": (Daemon(stack, BUNDLED_MODEL), icons),
            "classes": (Daemon(stack, many), icons),
        }
        for example in ink("nicicon/train")[::40][:TAUGHT]:
            points = [stroke.points() for stroke in example.strokes]
            times["teach"].append(seconds(daemons["taught"][0].client.teach, example.word, ink=points))
        peaks = {}
        for turn in slices(LONG_PAGE, STROKES_PER_TURN):
            times["stock"].append(seconds(stock.stroke))
            for points in icons[turn]:
                times["python"].append(seconds(page.add, points))
            for name, (daemon, requests) in daemons.items():
                times[name] += map(daemon.round_trip, requests[turn])
            peaks[turn.stop] = [daemon.peak_mb() for daemon, _ in list(daemons.values())[:-1]]

        daemon, piled = daemons["icons"][0], [s.points() for page in icon_pages for s in page.strokes]
        for index, points in enumerate(icons[LONG_PAGE : LONG_PAGE + COMPARED]):
            sent = {"default": points, "new": points, "dense": denser(points, 10), "piled": piled[index]}
            for page, request in sent.items():
                daemon.client.page = page
                if page in ("new", "dense") and index % SHORT_PAGE == 0:
                    daemon.client.clear()
                times[page].append(daemon.round_trip(request))
        for points, page in product(icons[LONG_PAGE + COMPARED :][:EDITS], ("default", "new")):
            daemon.client.page = page
            stroke_id = daemon.client.stroke(points)
            times[f"correct {page}"].append(seconds(daemon.client.correct, "none", strokes=[stroke_id]))
            times[f"undo {page}"].append(seconds(daemon.client.undo))
            daemon.client.stroke(points)

    median = {name: np.median(each) for name, each in times.items()}
    median["slowest"] = np.quantile(times["icons"], 0.99)
    faster = {
        "request to `page.updated`, median, with the icon model": "icons",
        "the same, 99th percentile": "slowest",
        "the median with the bundled model, on notes": "notes",
        "with the bundled model, on flowcharts": "bundled",
        "with the flowchart model": "flowcharts",
        f"with the bundled model and {TAUGHT} taught icons": "taught",
        "`Page.add` in Python, with the icon model": "python",
    }
    against = {
        "a stroke after 5,000 others, against one after about 50": ("default", "new"),
        "the same for `undo`": ("undo default", "undo new"),
        "the same for `correct`": ("correct default", "correct new"),
        "ten times the points a stroke": ("dense", "new"),
        "ten times the classes": ("classes", "icons"),
        "pages piled on each other": ("piled", "new"),
        "a `teach` request, against a stroke": ("teach", "bundled"),
    }
    rows = [
        (work, f"{median['stock'] / median[name]:.1f} times faster than stock, {1000 * median[name]:.1f} ms")
        for work, name in faster.items()
    ]
    rows += [(work, f"{median[a] / median[b]:.2f} times the time") for work, (a, b) in against.items()]
    rows += [
        (f"peak memory of those five daemons at {strokes:,} strokes", ", ".join(peaks[strokes]) + " MB")
        for strokes in (MAX_PEN_PAGE_STROKES, LONG_PAGE)
    ]
    print_table(f"Speed (stock: {1000 * median['stock']:.1f} ms a stroke)", ("Work", "Result"), rows)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__))
