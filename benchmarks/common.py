"""What the benchmarks share: real ink, trained models and Markdown tables."""

import os
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from sketchd.ink.drawing import Drawing
from sketchd.ink.lines import read_lines
from sketchd.model.folder import load_model
from sketchd.model.scoring import Model
from sketchd_export.export import export
from sketchd_training.presets import Preset, default
from sketchd_training.train import HeldOut, train


def data_file(name: str) -> Path:
    """`name` is like nicicon/train."""
    if not os.environ.get("SKETCHD_DATA"):
        sys.exit("Set SKETCHD_DATA to the folder of real ink: see docs/results.md")
    return Path(os.environ["SKETCHD_DATA"], f"{name}.ndjson.gz")


@cache
def ink(name: str) -> list[Drawing]:
    return list(read_lines(data_file(name)))


def trained(drawings: Iterable[Drawing], preset: Preset) -> tuple[Model, HeldOut]:
    checkpoint, held_out = train(drawings, preset)
    with TemporaryDirectory() as folder:
        export(checkpoint, Path(folder))
        return load_model(Path(folder)), held_out


def model_in(folder: Path, name: str, drawings: Callable[[], list[Drawing]] | None = None) -> Path:
    """A default model, trained unless it is there already: on `drawings`, or else on that set."""
    if not (folder / name).exists():
        export(train(drawings() if drawings else ink(f"{name}/train"), default())[0], folder / name)
    return folder / name


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Floats are shares, and are shown as percentages."""
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        cells = (f"{cell:.1%}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)
