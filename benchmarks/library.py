"""What the library and the `classify` request cost, on small and large ink.

    python benchmarks/library.py

Each time is a median, and a multiple of the time for one stroke of a flowchart on a page, in the same run.
"""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from itertools import islice

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the daemon does, before NumPy is imported

import numpy as np

import sketchd
from common import ink, print_table
from hosting import Host
from sketchd.client import Client
from sketchd.protocol import MAX_REQUEST_POINTS

LARGE_PAGE_STROKES = 2000


def median_s(work: Callable[..., object], inputs: Sequence[object]) -> float:
    times = []
    for each in inputs:
        start = time.perf_counter()
        work(each)
        times.append(time.perf_counter() - start)
    return float(np.median(times))


def rows(client: Client) -> Iterator[tuple[str, str]]:
    pages = [[stroke.points() for stroke in page.strokes] for page in ink("flowcharts/dev")]
    # One below another, so that they make one long page.
    stacked = (
        np.add(points, (0, 5000 * place)).tolist() for place, page in enumerate(pages) for points in page
    )
    large = list(islice(stacked, LARGE_PAGE_STROKES))
    shapes = [[stroke.points() for stroke in each.strokes] for each in ink("shapes/dev")[::10]]
    turns = np.linspace(0, 2 * np.pi, MAX_REQUEST_POINTS)
    long = [(100 * np.column_stack((np.cos(turns), np.sin(turns)))).round(2).tolist()]

    sketchd.classify(shapes[0])  # so that the model is loaded
    page = sketchd.Page()
    stroke_s = median_s(page.add, large)
    yield "`Page.add`, a stroke", f"{1000 * stroke_s:.1f} ms"
    work = [
        ("`classify`, a shape", sketchd.classify, shapes, 1),
        ("the same as a request", client.classify, shapes, 1),
        (f"`classify`, a stroke of {MAX_REQUEST_POINTS:,} points", sketchd.classify, [long] * 9, 1),
        ("the same as a request", client.classify, [long] * 9, 1),
        ("`classify`, 500 strokes", sketchd.classify, [large[:500]] * 5, 1),
        ("`recognize`, for each stroke of 100", sketchd.recognize, [large[:100]] * 5, 100),
        (f"the same, of {LARGE_PAGE_STROKES:,}", sketchd.recognize, [large], LARGE_PAGE_STROKES),
        ("`Page.load`, for each of those strokes", sketchd.Page.load, [page.snapshot()], LARGE_PAGE_STROKES),
        ("`export` of that page as SVG", page.export, ["svg"] * 3, 1),
    ]
    for name, function, inputs, share in work:
        yield name, f"{median_s(function, inputs) / share / stroke_s:.1f} times that"


def main() -> None:
    with ExitStack() as stack:
        host = Host(stack)
        stack.enter_context(host.daemon("--device=none"))
        print_table("The library", ("Work", "Time"), rows(stack.enter_context(Client(host.places.control))))


if __name__ == "__main__":
    main()
