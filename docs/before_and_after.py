"""Draw the picture in shapes.md: a synthetic page, and what the bundled model makes of it.

python docs/before_and_after.py [SEED]
"""

import sys
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import svgelements

from sketchd.ink.drawing import TEXT
from sketchd.model.folder import BUNDLED_MODEL, load_model
from sketchd.page.whole import read_page
from sketchd_training.synthesis.diagrams import diagram

SEED = 43
INK, SHAPE, LABEL = "#222222", "#1f5fbf", "#b3541e"


def main(seed: int) -> None:
    page = diagram(np.random.default_rng(seed))
    symbols = read_page(load_model(BUNDLED_MODEL), page)
    figure, (before, after) = plt.subplots(1, 2, figsize=(11, 4.6), sharex=True, sharey=True, layout="tight")
    cleaned = {stroke for symbol in symbols if symbol.geometry for stroke in symbol.strokes}
    for index, stroke in enumerate(page.strokes):
        before.plot(*stroke.xy.T, color=INK, linewidth=1.1)
        if index not in cleaned:
            after.plot(*stroke.xy.T, color=INK, linewidth=1.1)
    for symbol in symbols:
        for segment in svgelements.Path(symbol.geometry.path) if symbol.geometry else ():
            if not isinstance(segment, svgelements.Move):
                after.plot(*np.array(segment.npoint(np.linspace(0, 1, 30))).T, color=SHAPE, linewidth=1.6)
        if symbol.label not in (TEXT, "arrow"):
            after.annotate(
                symbol.label, symbol.bbox[:2], (0, 3), textcoords="offset points", color=LABEL, size=9
            )
    for axes, title in (before, "Synthetic ink"), (after, "What sketchd publishes"):
        axes.set(title=title, aspect="equal")
        axes.set_axis_off()
    before.invert_yaxis()
    figure.savefig(Path(__file__).with_name("before-and-after.png"), dpi=90, bbox_inches="tight")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else SEED)
