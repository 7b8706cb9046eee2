"""The time and memory of `sketchd train`: on a tiny set, on nicicon, and on ten times nicicon."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from common import SKETCHD, data_file, ink, print_table, run, write_ink
from sketchd.ink.drawing import Drawing
from sketchd_training.synthesis.variation import vary

TINY_LABELS, TINY_EXAMPLES = 5, 10


def tiny(icons: Sequence[Drawing]) -> Iterator[Drawing]:
    """What one person might draw for a first model."""
    own = [icon for icon in icons if icon.writer == icons[0].writer]
    for label in sorted({icon.word for icon in own})[:TINY_LABELS]:
        yield from [icon for icon in own if icon.word == label][:TINY_EXAMPLES]


def tenfold(icons: Sequence[Drawing]) -> Iterator[Drawing]:
    """The icons, and nine variations on each under other writers' names."""
    yield from icons
    rng = np.random.default_rng(0)
    for copy in range(1, 10):
        for icon in icons:
            yield replace(icon, strokes=vary(icon.strokes, rng), writer=f"{icon.writer}-{copy}")


def main(folder: Path) -> None:
    icons = ink("nicicon/train")
    files = {
        f"{TINY_EXAMPLES} examples of {TINY_LABELS} icons": write_ink(folder / "tiny.ndjson", tiny(icons)),
        "`nicicon`": data_file("nicicon/train"),
        "ten times `nicicon`": write_ink(folder / "tenfold.ndjson", tenfold(icons)),
    }
    costs = {name: run(*SKETCHD, "train", file, "--out", folder / "model") for name, file in files.items()}
    usual, _ = costs["`nicicon`"]
    rows = (
        (name, f"{seconds:.0f} s", f"{seconds / usual:.1f} times", *(f"{each:.1f} GB" for each in peaks))
        for name, (seconds, peaks) in costs.items()
    )
    print_table("Training", ("Ink", "Time", "Against `nicicon`", "Peak memory", "As the sum of RSS"), rows)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
