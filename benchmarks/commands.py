"""Commands as whole processes: against Zinnia, against another version, and against a live page.

    python benchmarks/commands.py FOLDER [CHECKOUT]

The icon model is trained into FOLDER, unless it is there already. CHECKOUT holds the source of another
version, as `git worktree add CHECKOUT aad3ab4` makes it.
"""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command does, before NumPy is imported

import peers
import sketchd
from common import SKETCHD, data_file, ink, model_in, print_table, write_ink
from training import tiny

ROUNDS = 3


def seconds(*arguments: object, checkout: Path | None = None) -> float:
    """Nothing watches its memory meanwhile, since that would take a share of the cores."""
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}  # an installed version has its bytecode
    if checkout:
        environment["PYTHONPATH"] = ":".join(
            str(checkout / each) for each in ("daemon", "training", "export")
        )
    start = time.perf_counter()
    subprocess.run([*SKETCHD, *map(str, arguments)], env=environment, capture_output=True, check=True)
    return time.perf_counter() - start


def quickest(*timers: Callable[[], float]) -> list[float]:
    """They take turns, so that a busy spell slows them alike."""
    rounds = [[timer() for timer in timers] for _ in range(ROUNDS)]
    return [min(times) for times in zip(*rounds, strict=True)]


def on_icons(model: Path, scratch: Path) -> Iterator[tuple[str, str]]:
    icons, pages = (ink("nicicon/dev") * 7)[:20_000], ink("nicicon-pages/dev")
    recognize = partial(seconds, "recognize", "--json", "--model", model)
    ours, zinnia = quickest(
        partial(recognize, "--isolated", write_ink(scratch / "icons.ndjson", icons)),
        lambda: peers.zinnia(ink("nicicon/train"), icons)[1],
    )
    yield "`recognize --isolated` on 20,000 icons, against Zinnia", f"{ours / zinnia:.1f} times the time"
    few, many = quickest(
        partial(recognize, write_ink(scratch / "few.ndjson", pages[::10])),
        partial(recognize, write_ink(scratch / "many.ndjson", pages)),
    )
    yield "`recognize` on ten times the pages", f"{many / few:.1f} times the time"


def against(checkout: Path, scratch: Path) -> Iterator[tuple[str, str]]:
    examples = write_ink(scratch / "tiny.ndjson", tiny(ink("nicicon/train")))
    commands: dict[str, Callable[[str], Sequence[object]]] = {
        "`recognize` on all of `notes`": lambda _: ("recognize", "--json", data_file("notes/dev")),
        "`train` on ten examples of five icons": lambda out: ("train", examples, "--out", scratch / out),
    }
    for name, command in commands.items():
        ours, theirs = quickest(
            partial(seconds, *command("ours")), partial(seconds, *command("theirs"), checkout=checkout)
        )
        yield f"{name}, against the other version", f"{theirs / ours:.1f} times faster, in {ours:.1f} s"


def readings(symbols: Sequence[sketchd.Symbol]) -> set[tuple[object, ...]]:
    """Each symbol's label, strokes and links, without its id."""
    ink_of = {symbol.id: symbol.strokes for symbol in symbols}
    return {
        (each.label, each.strokes, *((role, ink_of[to]) for role, to in each.links.items()))
        for each in symbols
    }


def against_live_pages(name: str) -> tuple[str, str]:
    found = same = 0
    for drawing in ink(f"{name}/dev"):
        page = sketchd.Page()
        for stroke in drawing.strokes:
            page.add(stroke)
        live = readings(page.symbols)
        found, same = found + len(live), same + len(live & readings(sketchd.recognize(drawing)))
    return f"symbols of live pages that `recognize` gives too, on `{name}`", f"{same:,} of {found:,}"


def rows(scratch: Path, models: Path, checkout: Path | None = None) -> Iterator[tuple[str, str]]:
    yield from on_icons(model_in(models, "nicicon"), scratch)
    yield from against(checkout.resolve(), scratch) if checkout else ()
    yield from map(against_live_pages, ("notes", "flowcharts", "circuits"))


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    with TemporaryDirectory() as folder:
        print_table("Commands", ("Work", "Result"), rows(Path(folder), *map(Path, sys.argv[1:])))
