"""From a stroke request to `page.updated` at a subscriber, against the same work on stock libraries.

    python benchmarks/latency.py MODEL

The pages of nicicon-pages go to a real daemon, side by side on one long page, and then piled on each other.
Stock is timed in between, in the same run.
"""

import re
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from common import ink, print_table
from sketchd.client import NUMBERED_TOPICS, Client, Listener
from sketchd.ink.drawing import Drawing, Stroke
from sketchd.model.folder import load_model
from sketchd.page.reader import Reader
from sketchd.protocol import MAX_PEN_PAGE_STROKES, PageUpdated
from stock import Stock

STROKES_PER_TURN = 50
LONG_PAGE = 5000
COMPARED = 400  # strokes, timed on a new page and again on a long one


@contextmanager
def daemon(model: Path) -> Iterator[tuple[Client, Listener, int]]:
    with TemporaryDirectory() as folder:
        publish, control = f"ipc://{folder}/publish", f"ipc://{folder}/control"
        options = f"--model={model}", f"--publish={publish}", f"--control={control}"
        command = sys.executable, "-m", "sketchd", "run", "--config=/dev/null", "--device=none", *options
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
            try:
                with Client(control) as client, Listener(NUMBERED_TOPICS, publish) as listener:
                    listener.wait_until_live(60)
                    yield client, listener, process.pid
            finally:
                process.terminate()


def round_trip(client: Client, listener: Listener, points: list[list[float]]) -> float:
    start = time.perf_counter()
    client.stroke(points)
    next(message for message in listener if isinstance(message.event, PageUpdated))
    return time.perf_counter() - start


def seconds(work, *arguments) -> float:
    start = time.perf_counter()
    work(*arguments)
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


def peak_mb(pid: int) -> str:
    (peak_kb,) = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return f"{int(peak_kb) / 1024:.0f} MB"


def main(model: Path) -> None:
    pages = ink("nicicon-pages/dev")
    strokes = list(side_by_side(pages * 2))
    piled = [stroke.points() for page in pages for stroke in page.strokes]
    requests = [stroke.points() for stroke in strokes]
    stock, reader = Stock(), Reader(load_model(model))
    stock_times, times, in_process = [], [], []
    with daemon(model) as (client, listener, pid):
        for first in range(0, LONG_PAGE, STROKES_PER_TURN):  # in turns, since a machine's speed drifts
            turn = range(first, first + STROKES_PER_TURN)
            stock_times.append(seconds(stock.stroke))
            in_process += [seconds(reader.add, index, strokes[index]) for index in turn]
            times += [round_trip(client, listener, requests[index]) for index in turn]
            if turn.stop == MAX_PEN_PAGE_STROKES:
                full_pen_page = peak_mb(pid)
        long_page = peak_mb(pid)
        by_page: dict[str, list[float]] = {"default": [], "new": [], "dense": [], "piled": []}
        for index, points in enumerate(requests[LONG_PAGE : LONG_PAGE + COMPARED]):
            sent = {"dense": denser(points, 10), "piled": piled[index]}
            for client.page, page_times in by_page.items():
                page_times.append(round_trip(client, listener, sent.get(client.page, points)))

    yardstick = np.median(stock_times)
    long, new, dense, on_one_spot = map(np.median, by_page.values())
    rows = [
        ("request to `page.updated`, median", f"{yardstick / np.median(times):.1f} times faster than stock"),
        ("the same, 99th percentile", f"{yardstick / np.quantile(times, 0.99):.1f} times faster than stock"),
        (
            "`Reader.add` in Python, median",
            f"{yardstick / np.median(in_process):.1f} times faster than stock",
        ),
        ("a stroke after 5,000 others, against one on a new page", f"{long / new:.2f} times the time"),
        ("ten times the points a stroke", f"{dense / new:.2f} times the time"),
        ("pages piled on each other", f"{on_one_spot / new:.2f} times the time"),
        ("the daemon's peak memory with 2,000 strokes, which fill a pen's page", full_pen_page),
        ("the same with 5,000", long_page),
    ]
    print_table(f"Speed (stock: {1000 * yardstick:.1f} ms a stroke)", ("Work", "Result"), rows)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__))
