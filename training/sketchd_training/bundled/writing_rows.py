"""What the writing network learns from."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sketchd.features.arrays import Floats, Indices
from sketchd.features.neighbourhoods import Neighbourhoods
from sketchd.features.sheet import Sheet
from sketchd.features.units import Units
from sketchd.ink.drawing import NO_SYMBOL, TEXT, Drawing
from sketchd_training.synthesis.diagrams import synthetic_pages
from sketchd_training.synthesis.open_ink import OpenInk
from sketchd_training.synthesis.shapes import OUTLINES

OUTCOMES = TEXT, NO_SYMBOL, *OUTLINES


def page_rows(page: Drawing) -> Floats:
    """A row for each stroke."""
    sheet = Sheet()
    units = sheet.add(Units.measure(page.strokes), np.full((len(page.strokes), 2), np.nan))
    neighbourhoods = Neighbourhoods(sheet)
    neighbourhoods.find(units)
    return neighbourhoods.see(np.array(units)).rows


def writing_rows(open_folder: Path, strokes: int, seed: int) -> tuple[NDArray[np.float16], Indices]:
    """The rows of about so many strokes, and each one's place in OUTCOMES."""
    rows, outcomes = [], []
    for page in synthetic_pages(strokes, seed, OpenInk.read(open_folder)):
        label_of = {stroke: each.label for each in page.symbols or () for stroke in each.strokes}
        rows.append(page_rows(page).astype(np.float16))
        outcomes += [OUTCOMES.index(label_of[stroke]) for stroke in range(len(page.strokes))]
    return np.concatenate(rows), np.array(outcomes)
