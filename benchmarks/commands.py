"""Whole commands: recognising files, and starting up."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import peers
from common import SKETCHD, ink, model_in, print_table, run, write_ink


def quickest(*command: object) -> float:
    return min(run(*command)[0] for _ in range(3))


def main(folder: Path) -> None:
    icons = (ink("nicicon/dev") * 7)[:20_000]
    many = write_ink(folder / "many.ndjson", icons)
    model = model_in(folder, "nicicon")
    isolated = quickest(*SKETCHD, "recognize", "--json", "--isolated", "--model", model, many)
    _, zinnia = peers.zinnia(ink("nicicon/train"), icons)
    imports = quickest(sys.executable, "-c", "import numpy, onnxruntime, zmq")
    rows = [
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
