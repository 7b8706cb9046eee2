"""Rebuild the bundled model from synthetic ink alone: python -m sketchd_training.bundled"""

from sketchd.model.folder import BUNDLED_MODEL
from sketchd_export.export import export
from sketchd_training.presets import choose_preset
from sketchd_training.synthesis.shapes import synthetic_shapes
from sketchd_training.train import train

_PER_LABEL = 1200

if __name__ == "__main__":
    checkpoint, held_out = train(synthetic_shapes(_PER_LABEL), choose_preset("default"))
    export(checkpoint, BUNDLED_MODEL)
    print(*held_out.summary(), sep="\n")
