"""Rebuild the bundled model from synthetic ink alone: python -m sketchd_training.bundled.shapes [FOLDER]"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from sketchd.ink.drawing import NO_SYMBOL, Drawing
from sketchd.model.folder import BUNDLED_MODEL, check_destination
from sketchd_export.export import export
from sketchd_training.presets import Preset, default
from sketchd_training.synthesis.curves import stroke_of
from sketchd_training.synthesis.diagrams import synthetic_pages
from sketchd_training.synthesis.doodles import picture
from sketchd_training.synthesis.shapes import synthetic_shapes
from sketchd_training.train import train

_PER_LABEL = 300
_PICTURES = 400
_PAGE_STROKES = 60_000


def synthetic_ink() -> Iterator[Drawing]:
    yield from synthetic_shapes(_PER_LABEL, seed=0)
    yield from synthetic_pages(_PAGE_STROKES, seed=1)
    rng = np.random.default_rng(2)
    for _ in range(_PICTURES):
        yield Drawing([stroke_of(curve) for curve in picture(rng)], NO_SYMBOL)


def _wary_preset() -> Preset:
    """Real letters look more like shapes than synthetic ones do, so on a page a shape must be surer."""
    preset = default()
    rule = replace(preset.recipe.validity, log_bias=0.5, unit_weight=0.5)
    return Preset(preset.name, replace(preset.recipe, validity=rule), preset.learners)


def rebuild(folder: Path) -> None:
    check_destination(folder)
    checkpoint, held_out = train(synthetic_ink(), _wary_preset())
    export(checkpoint, folder)
    print(*held_out.summary(), sep="\n")


if __name__ == "__main__":
    rebuild(Path(sys.argv[1]) if sys.argv[1:] else BUNDLED_MODEL)
