"""A model's recipe: named steps, each of which turns a batch of groups into a table with one row a group.

The recipe is stored with the model, so a model keeps working when the presets that made it change.
"""

from collections.abc import Callable, Mapping
from typing import Literal

import msgspec
import numpy as np

from sketchd.features.arrays import Floats
from sketchd.features.groups import Groups
from sketchd.features.layout import layout
from sketchd.features.maps import direction_maps
from sketchd.features.observations import primitive_observations
from sketchd.features.zernike import zernike
from sketchd.model.hmm import Hmms

Tables = dict[str, Floats]
Predict = Callable[[Floats], Floats]
Part = Hmms | Predict  # what training fitted for a step, stored in a file of its own
Parts = Mapping[str, Part]


def side_by_side(tables: Tables, names: tuple[str, ...]) -> Floats:
    return np.concatenate([tables[name] for name in names], axis=1, dtype=np.float32)


class _Step(msgspec.Struct, frozen=True, forbid_unknown_fields=True, tag_field="step"):
    name: str

    @property
    def reads(self) -> tuple[str, ...]:
        """The earlier tables that it needs."""
        return ()


class _Derived(_Step, frozen=True):
    inputs: tuple[str, ...]

    @property
    def reads(self) -> tuple[str, ...]:
        return self.inputs


class Zernike(_Step, frozen=True, tag="zernike"):
    order: int

    def run(self, groups: Groups, tables: Tables, parts: Parts) -> None:
        tables[self.name] = zernike(groups, self.order)


class DirectionMaps(_Step, frozen=True, tag="direction-maps"):
    directed_name: str
    cells: int

    def run(self, groups: Groups, tables: Tables, parts: Parts) -> None:
        tables[self.name], tables[self.directed_name] = direction_maps(groups, self.cells)


class Layout(_Step, frozen=True, tag="layout"):
    def run(self, groups: Groups, tables: Tables, parts: Parts) -> None:
        tables[self.name] = layout(groups)


class PrimitiveHmms(_Step, frozen=True, tag="primitive-hmms"):
    """Each class's log likelihood per observation, so that long and short groups compare."""

    def run(self, groups: Groups, tables: Tables, parts: Parts) -> None:
        hmms = parts[self.name]
        assert isinstance(hmms, Hmms)
        observations = primitive_observations(groups)
        tables[self.name] = hmms.log_likelihoods(observations) / (observations.lengths[:, None] + 1)


class Estimator(_Derived, frozen=True, tag="estimator"):
    """A fitted estimator, applied to earlier tables side by side."""

    def run(self, groups: Groups, tables: Tables, parts: Parts) -> None:
        predict = parts[self.name]
        assert callable(predict)
        tables[self.name] = predict(side_by_side(tables, self.inputs))


class Evidence(_Derived, frozen=True, tag="evidence"):
    """Each input's score for the label that `winner` prefers and for its best rival, whatever those labels are."""

    winner: str  # one of the inputs

    def run(self, groups: Groups, tables: Tables, parts: Parts) -> None:
        scores = np.array([tables[name] for name in self.inputs])
        won = slice(None), np.arange(len(groups)), tables[self.winner].argmax(axis=1)
        for_winner = scores[won]
        scores[won] = -np.inf
        tables[self.name] = np.concatenate((for_winner, scores.max(axis=2))).T


Step = Zernike | DirectionMaps | Layout | PrimitiveHmms | Estimator | Evidence


class Grouping(msgspec.Struct, frozen=True, forbid_unknown_fields=True, tag_field="rule", tag="grouping"):
    """An estimator gives the log odds that a group is a whole symbol, from `inputs` and the group's context."""

    name: str
    inputs: tuple[str, ...]
    log_bias: float  # added to those odds; a group is kept only if they come to more than even


class Recipe(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    units: Literal["strokes"]
    steps: tuple[Step, ...]
    probabilities: str  # the table that holds P(label | the group is a symbol)
    validity: Grouping
