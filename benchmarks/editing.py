"""What edits cost over the socket, on a small page and a large one, and a load against release 0.2.0's.

    python benchmarks/editing.py

Each time is a median, and a multiple of the time for one stroke in the same run. Run it in a clone, since
it takes 0.2.0 from git.
"""

import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from common import ink, print_table
from hosting import Host
from sketchd.client import Client
from sketchd.protocol import Snapshot

RELEASE_0_2_0 = "aad3ab4"
SMALL, LARGE = 100, 2000  # strokes
NUDGE = 1, 0, 0, 1, 1, 0
_BATCH_STROKES = 100  # that fit in one request of 0.2.0


def seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def connect(stack: ExitStack, **variables: str) -> Client:
    host = Host(stack)
    stack.enter_context(host.daemon("--device=none", **variables))
    return stack.enter_context(Client(host.places.control, timeout=600))


def edits(client: Client, strokes: list[list[list[float]]]) -> Iterator[tuple[str, float]]:
    """Leaves the page with these strokes."""
    client.clear()
    yield "a stroke", float(np.median([seconds(client.stroke, points) for points in strokes]))
    saved = client.snapshot()
    shapes = [symbol for symbol in saved.symbols if symbol.label != "text"]
    some = shapes[:: len(shapes) // 10 + 1]
    work = {
        "move a shape": lambda symbol: client.move(symbol.strokes, NUDGE),
        "erase a stroke of a shape": lambda symbol: client.erase(symbol.strokes[-1:]),
        "correct a shape": lambda symbol: client.correct("process", symbol=symbol.id),
        "the first stroke after an undo": lambda symbol: client.stroke(strokes[symbol.strokes[0]]),
    }
    undos = []
    for name, edit in work.items():
        times = []
        for symbol in some:
            times.append(seconds(edit, symbol))
            undos.append(seconds(client.undo))
            client.move(symbol.strokes, NUDGE)  # so that the next edit finds all ink dormant, as is worst
            client.undo()
        yield name, float(np.median(times))
    yield "undo any of those", float(np.median(undos))
    everything = [stroke.id for stroke in saved.strokes]
    yield "move everything, for each stroke", seconds(client.move, everything, NUDGE) / len(strokes)
    yield "undo that, for each stroke", seconds(client.undo) / len(strokes)
    yield "load, for each stroke", seconds(client.load, saved) / len(strokes)


def load_as_0_2_0(client: Client, saved: Snapshot) -> None:
    """It takes each symbol in the part that has its last stroke, and has no `reread`."""
    for first in range(0, len(saved.strokes), _BATCH_STROKES):
        strokes = saved.strokes[first : first + _BATCH_STROKES]
        symbols = [each for each in saved.symbols if strokes[0].id <= each.strokes[-1] <= strokes[-1].id]
        client.request("load", strokes=strokes, symbols=symbols, append=first > 0)


def main() -> None:
    # One flowchart below another, so that they make one long page.
    pages = enumerate(ink("flowcharts/dev"))
    stacked = (
        (stroke.xy + np.array((0, 5000 * place))).tolist() for place, page in pages for stroke in page.strokes
    )
    strokes = list(islice(stacked, LARGE))
    with ExitStack() as stack:
        client = connect(stack)
        small, large = dict(edits(client, strokes[:SMALL])), dict(edits(client, strokes))
        rows = [
            (name, *(f"{each[name] / large['a stroke']:.2f}" for each in (small, large))) for name in small
        ]
        print_table("Edits, in times of a stroke", ("Work", f"{SMALL} strokes", f"{LARGE:,}"), rows)

        folder = stack.enter_context(TemporaryDirectory())
        files = subprocess.check_output(("git", "archive", RELEASE_0_2_0), cwd=Path(__file__).parents[1])
        subprocess.run(("tar", "-x", "-C", folder), input=files, check=True)
        released, saved = connect(stack, PYTHONPATH=f"{folder}/daemon"), client.snapshot()
        ratios = [seconds(load_as_0_2_0, released, saved) / seconds(client.load, saved) for _ in range(3)]
        print(f"\nA load of {LARGE:,} strokes is {np.median(ratios):.0f} times quicker than in 0.2.0.")


if __name__ == "__main__":
    main()
