"""The fitted networks and numbers by which ink is compared with taught examples.

They belong to no model, and serve them all. `python -m sketchd_training.bundled.likeness` fits every one.

A network describes a group by a bias and a unit vector. The similarity of two groups is the product of their
vectors plus both biases. A bias is lower for ink that is easily mistaken, such as a plain curve or a word.
"""

from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Literal

import msgspec
import numpy as np

from sketchd.errors import ModelError
from sketchd.features.arrays import Floats, Indices
from sketchd.features.course import course, turn_maps
from sketchd.features.groups import Groups
from sketchd.features.layout import layout
from sketchd.features.maps import direction_maps
from sketchd.model.disk import explained
from sketchd.model.onnx_part import OnnxPart

FOLDER = Path(__file__).parent.parent / "models" / "likeness"
MANIFEST = "manifest.json"

NetworkName = Literal["description", "context"]

_CELLS = 8


class Decision(msgspec.Struct, frozen=True):
    """A logistic rule for whether ink has a taught label, and how many units such ink may have."""

    slope: float
    intercept: float
    for_more_examples: float  # more examples give other ink more chances to be similar
    least_for_gesture: float  # log odds; for other ink that the model cannot name, even odds will do
    least_unit_share: float  # of an example's units
    most_extra_units: int

    def log_odds(self, similarity: Floats, examples: Indices) -> Floats:
        """Against its being untaught. `examples` is how many the label has."""
        log_odds: Floats = (
            self.slope * similarity + self.for_more_examples * (1 - 1 / examples) + self.intercept
        )
        return log_odds


class LikenessManifest(msgspec.Struct, frozen=True):
    decision: Decision
    sha256: dict[NetworkName, str]
    version: Literal[1] = 1  # raised when the networks' inputs or outputs change


def views(groups: Groups) -> tuple[Floats, ...]:
    """The inputs of the description network, when side by side."""
    return *direction_maps(groups, _CELLS), layout(groups), course(groups), turn_maps(groups)


def describe(groups: Groups) -> Floats:
    """(groups, 1 + values): the bias, and then the vector."""
    run = network("description")
    return groups.in_batches(lambda batch: run(np.concatenate(views(batch), axis=1, dtype=np.float32)))


def similarity(described: Floats, others: Floats) -> Floats:
    """(described, others)"""
    table: Floats = described[:, 1:] @ others[:, 1:].T + described[:, :1] + others[:, 0]
    return table


def prototypes(examples: Floats) -> Floats:
    """Average each of a label's examples with the similar ones, to cancel the noise of a single drawing.

    Examples that are different ways to draw the label have a product near zero, and so stay apart.
    """
    weights = np.maximum(examples[:, 1:] @ examples[:, 1:].T, 0) ** 2
    means: Floats = weights @ examples / weights.sum(axis=1, keepdims=True)
    means[:, 1:] /= np.linalg.norm(means[:, 1:], axis=1, keepdims=True)
    return means


@cache
def manifest() -> LikenessManifest:
    with explained(f"cannot use {FOLDER}"):
        try:
            return msgspec.json.decode((FOLDER / MANIFEST).read_bytes(), type=LikenessManifest)
        except msgspec.DecodeError as error:
            raise ModelError(f"{MANIFEST} is damaged, or from another release: {error}") from None


@cache
def network(name: NetworkName) -> OnnxPart:
    """Loaded on first use, so that a daemon with no examples does not hold it."""
    checksum, file = manifest().sha256[name], FOLDER / f"{name}.onnx"
    with explained(f"cannot use {FOLDER}"):
        if sha256(file.read_bytes()).hexdigest() != checksum:
            raise ModelError(f"{file.name} does not match its checksum; install sketchd again")
        return OnnxPart(file)
