"""Steps that look at the ink."""

import numpy as np

from sketchd.features.groups import Groups
from sketchd.features.layout import layout
from sketchd.features.maps import aligned_maps, direction_maps
from sketchd.features.observations import primitive_observations
from sketchd.features.stroke_observations import stroke_observations
from sketchd.features.turning import turning
from sketchd.features.zernike import zernike
from sketchd.model.step import NamedStep, Parts, Tables, hmms_in


class Zernike(NamedStep, frozen=True, tag="zernike"):
    order: int

    def run(self, groups: Groups, tables: Tables, parts: Parts) -> None:
        tables[self.name] = zernike(groups, self.order)


class DirectionMaps(NamedStep, frozen=True, tag="direction-maps"):
    directed_name: str
    cells: int

    @property
    def writes(self) -> tuple[str, ...]:
        return self.name, self.directed_name

    def run(self, groups: Groups, tables: Tables, parts: Parts) -> None:
        tables[self.name], tables[self.directed_name] = direction_maps(groups, self.cells)


class AlignedMaps(NamedStep, frozen=True, tag="aligned-maps"):
    cells: int

    def run(self, groups: Groups, tables: Tables, parts: Parts) -> None:
        tables[self.name] = aligned_maps(groups, self.cells)


class Turning(NamedStep, frozen=True, tag="turning"):
    def run(self, groups: Groups, tables: Tables, parts: Parts) -> None:
        tables[self.name] = turning(groups)


class Layout(NamedStep, frozen=True, tag="layout"):
    def run(self, groups: Groups, tables: Tables, parts: Parts) -> None:
        tables[self.name] = layout(groups)


class PrimitiveHmms(NamedStep, frozen=True, tag="primitive-hmms"):
    """Each class's log likelihood per observation, so that long and short groups compare."""

    def run(self, groups: Groups, tables: Tables, parts: Parts) -> None:
        observations = primitive_observations(groups)
        scores = hmms_in(parts, self.name).log_likelihoods(observations)
        tables[self.name] = scores / (observations.lengths[:, None] + 1)


class StrokeHmms(NamedStep, frozen=True, tag="stroke-hmms"):
    """The same, with each class seeing the group as one stroke for each of its states."""

    def run(self, groups: Groups, tables: Tables, parts: Parts) -> None:
        hmms = hmms_in(parts, self.name)
        states = np.count_nonzero(hmms.start, axis=1)
        scores = tables[self.name] = np.empty((len(groups), len(states)))
        for count in np.unique(states).tolist():
            likelihoods = hmms.log_likelihoods(stroke_observations(groups, count))
            scores[:, states == count] = likelihoods[:, states == count] / count
