"""Rebuild the bundled model: python -m sketchd_training.bundled.shapes OPEN_FOLDER [MODEL_FOLDER]

It is fitted to synthetic ink, and to the openly licensed glyphs, shapes and doodles in OPEN_FOLDER.
"""

import sys
from pathlib import Path

from sketchd.model.folder import BUNDLED_MODEL, check_destination
from sketchd_export.export import export
from sketchd_training.examples.everyday import EverydayShapes
from sketchd_training.presets import with_shapes
from sketchd_training.synthesis.open_ink import OpenInk
from sketchd_training.synthesis.shapes import synthetic_shapes
from sketchd_training.train import train

_EXAMPLES = 70  # for each label; they take the place of a user's, and so are also varied and tested


def rebuild(open_folder: Path, folder: Path = BUNDLED_MODEL) -> None:
    check_destination(folder)
    shapes = EverydayShapes(per_label=330, doodles=3000, page_strokes=300_000, open_folder=open_folder)
    checkpoint, held_out = train(
        synthetic_shapes(_EXAMPLES, 0, OpenInk.read(open_folder)), with_shapes(shapes)
    )
    export(checkpoint, folder)
    print(*held_out.summary(), sep="\n")


if __name__ == "__main__":
    rebuild(*map(Path, sys.argv[1:])) if len(sys.argv) in (2, 3) else sys.exit(__doc__)
