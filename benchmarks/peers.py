"""Other recognisers, fitted on one list of isolated drawings and giving a label for each of another."""

import subprocess
import time
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import dollarpy
import numpy as np

from sketchd.ink.drawing import Drawing

_ZINNIA_SIDE = 1000


def zinnia(train: Sequence[Drawing], test: Sequence[Drawing]) -> tuple[list[str], float]:
    """Also gives the seconds that its recognising process took. Needs Debian's zinnia-utils."""
    labels = sorted({drawing.word for drawing in train})  # it cuts long labels short, so it gets numbers
    with TemporaryDirectory() as folder:
        for name, drawings in ("train", train), ("test", test):
            lines = (_zinnia_character(drawing, labels.index(drawing.word)) for drawing in drawings)
            Path(folder, name).write_text("".join(lines))
        subprocess.run(["zinnia_learn", "train", "model"], cwd=folder, check=True, capture_output=True)
        start = time.perf_counter()
        output = subprocess.check_output(["zinnia", "-m", "model", "-n", "1", "test"], cwd=folder, text=True)
        seconds = time.perf_counter() - start
    answers = [line.split()[0] for line in output.splitlines() if not line.startswith("Answer")]
    return [labels[int(answer)] for answer in answers], seconds


def _zinnia_character(drawing: Drawing, value: int) -> str:
    """Centred in its square, which it nearly fills."""
    points = np.concatenate([stroke.xy for stroke in drawing.strokes])
    centre, side = (points.min(axis=0) + points.max(axis=0)) / 2, np.ptp(points, axis=0).max()
    placed = (((stroke.xy - centre) / side * 0.9 + 0.5) * _ZINNIA_SIDE for stroke in drawing.strokes)
    strokes = "".join("(" + "".join(f"({x:.0f} {y:.0f})" for x, y in xy) + ")" for xy in placed)
    return f"(character (value {value})(width {_ZINNIA_SIDE})(height {_ZINNIA_SIDE})(strokes {strokes}))\n"


def dollar_p(templates: Sequence[Drawing], test: Sequence[Drawing]) -> list[str | None]:
    recogniser = dollarpy.Recognizer(
        [dollarpy.Template(drawing.word, _cloud(drawing)) for drawing in templates]
    )
    return [recogniser.recognize(_cloud(drawing))[0] for drawing in test]


def _cloud(drawing: Drawing) -> list[dollarpy.Point]:
    return [
        dollarpy.Point(x, y, index)
        for index, stroke in enumerate(drawing.strokes)
        for x, y in stroke.xy.tolist()
    ]
