"""Whole commands, on small and large inputs: training, recognising files, and starting up."""

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil

import peers
from common import data_file, ink, print_table
from sketchd.ink.lines import format_line

SKETCHD = sys.executable, "-m", "sketchd"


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


def quickest(*command: object) -> float:
    return min(run(*command)[0] for _ in range(3))


def main(folder: Path) -> None:
    tenth, many, model = folder / "tenth.ndjson", folder / "many.ndjson", folder / "model"
    icons = (ink("nicicon/dev") * 7)[:20_000]
    for path, drawings in (tenth, ink("nicicon/train")[::10]), (many, icons):
        path.write_text("".join(format_line(drawing) + "\n" for drawing in drawings))

    small, _ = run(*SKETCHD, "train", tenth, "--out", model)
    large, peak = run(*SKETCHD, "train", data_file("nicicon/train"), "--out", model)
    isolated = quickest(*SKETCHD, "recognize", "--json", "--isolated", "--model", model, many)
    _, zinnia = peers.zinnia(ink("nicicon/train"), icons)
    imports = quickest(sys.executable, "-c", "import numpy, onnxruntime, zmq")
    rows = [
        ("`train` on nicicon", f"{large:.0f} s, {peak[0]:.1f} GB, or {peak[1]:.1f} as the sum of RSS"),
        ("the same, against a tenth of it", f"{large / small:.1f} times the time"),
        ("`recognize --isolated` on 20,000 icons, against Zinnia", f"{isolated / zinnia:.1f} times the time"),
        (
            "`--help`, against importing NumPy, ONNX Runtime and ZeroMQ",
            f"{quickest(*SKETCHD, '--help') / imports:.1f} times the time",
        ),
    ]
    print_table("Commands", ("Work", "Result"), rows)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
