"""Add the everyday shapes and handwriting to a model's own examples, as synthetic ink."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from numpy.random import Generator

from sketchd.ink.drawing import Drawing
from sketchd_training.examples.gathering import SYNTHETIC, Examples
from sketchd_training.synthesis.diagrams import synthetic_pages
from sketchd_training.synthesis.doodles import non_symbols
from sketchd_training.synthesis.open_ink import OpenInk
from sketchd_training.synthesis.shapes import OUTLINES, synthetic_shapes
from sketchd_training.workers import in_parallel


@dataclass(frozen=True)
class EverydayShapes:
    per_label: int  # isolated shapes; the commoner labels get several times as many
    doodles: int
    page_strokes: int
    open_folder: Path | None = None  # of real glyphs, shapes and doodles, which only the bundled model has

    def added_to(self, examples: Examples, rng: Generator) -> Examples:
        """The model's own symbols are drawn among the rest on the pages, each only in its own fold."""
        share, labels = 1 / len(examples.folds), set(examples.labels).difference(OUTLINES)
        calls = [
            (
                share,
                [each for page in fold for each in page.isolated() if each.word in labels],
                rng.integers(2**31),
            )
            for fold in examples.folds
        ]
        return replace(examples, synthetic=list(in_parallel(self._draw, calls)))

    def _draw(self, share: float, symbols: Sequence[Drawing], seed: int) -> list[Drawing]:
        ink = OpenInk.read(self.open_folder) if self.open_folder else None
        drawings = (
            *synthetic_shapes(round(share * self.per_label), seed, ink),
            *non_symbols(round(share * self.doodles), seed + 1, ink),
            *synthetic_pages(round(share * self.page_strokes), seed + 2, ink, symbols),
        )
        return [replace(drawing, writer=SYNTHETIC) for drawing in drawings]
