"""What the benchmarks share: real ink, trained models, timed commands and Markdown tables."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np
import psutil

from sketchd.ink.drawing import Drawing
from sketchd.ink.lines import format_line, read_lines
from sketchd.model.scoring import Model
from sketchd_export.export import as_model, export
from sketchd_training.fitting.held_out import HeldOut
from sketchd_training.presets import Preset, default
from sketchd_training.train import train

SKETCHD = sys.executable, "-m", "sketchd"


def data_file(name: str) -> Path:
    """`name` is like nicicon/train."""
    if not os.environ.get("SKETCHD_DATA"):
        sys.exit("Set SKETCHD_DATA to the folder of real ink: see docs/results.md")
    return Path(os.environ["SKETCHD_DATA"], f"{name}.ndjson.gz")


@cache
def ink(name: str) -> list[Drawing]:
    return list(read_lines(data_file(name)))


def write_ink(path: Path, drawings: Iterable[Drawing]) -> Path:
    with path.open("w") as file:
        file.writelines(format_line(drawing) + "\n" for drawing in drawings)
    return path


def run(*command: object) -> tuple[float, np.ndarray]:
    """Seconds, and the peak GB of all its processes: with shared pages counted once, and in each process."""
    start, peak = time.perf_counter(), np.zeros(2)
    process = psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            used = [each.memory_full_info() for each in (process, *process.children(recursive=True))]
            peak = np.maximum(peak, np.sum([(each.pss, each.rss) for each in used], axis=0) / 2**30)
        time.sleep(min(0.2, (time.perf_counter() - start) / 50))
    if process.returncode:
        sys.exit(f"failed: {command}")
    return time.perf_counter() - start, peak


def trained(drawings: Iterable[Drawing], preset: Preset) -> tuple[Model, HeldOut]:
    checkpoint, held_out = train(drawings, preset)
    return as_model(checkpoint), held_out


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
