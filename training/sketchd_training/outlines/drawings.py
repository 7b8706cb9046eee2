"""Training's way in: ink files are read, and SVG files are drawn many times by synthetic hands."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from numpy.random import Generator

from sketchd.ink.drawing import Drawing
from sketchd.ink.files import is_named_as_ink
from sketchd.ink.folders import read_folder
from sketchd.pen.files import read_drawings
from sketchd_training.outlines.svg import read_outline
from sketchd_training.synthesis.curves import Outline, scatter, stroke_of
from sketchd_training.synthesis.hand import Hand
from sketchd_training.synthesis.planning import plan

DRAWINGS_PER_OUTLINE = 150


def training_drawings(paths: Iterable[Path], seed: int = 0) -> Iterator[Drawing]:
    """An SVG file's name, less its suffix, is its label."""
    rng = np.random.default_rng(seed)

    def read_file(path: Path) -> Iterator[Drawing]:
        return _drawn(path, rng) if path.suffix.lower() == ".svg" else read_drawings(path)

    for path in paths:
        yield from read_folder(path, read_file, is_named_as_ink) if path.is_dir() else read_file(path)


def _drawn(path: Path, rng: Generator) -> Iterator[Drawing]:
    outline = read_outline(path)
    for _ in range(DRAWINGS_PER_OUTLINE):
        yield Drawing([stroke_of(curve) for curve in _copied(outline, rng)], path.stem, origin=str(path))


def _copied(outline: Outline, rng: Generator) -> Outline:
    """Parts are a little out of place and proportion. It stays upright, as labels may differ only in that."""
    turn, skew = np.exp(1j * rng.normal(0, 0.05)), complex(rng.normal(0, 0.08), rng.normal(0, 0.03))
    parts = [path + scatter(rng, 0.01) + rng.normal(0, 0.06) * (path - path.mean()) for path in outline]
    strokes = plan([turn * (path + skew * path.conj()) for path in parts], rng, min(0.45, 1 / len(outline)))
    return Hand.random(rng).draw(strokes, rng)
