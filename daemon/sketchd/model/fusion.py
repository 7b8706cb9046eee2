"""Steps that make a table from earlier ones."""

from math import isqrt

import numpy as np

from sketchd.features.groups import Groups
from sketchd.model.step import NamedStep, Parts, Tables, predict, side_by_side


class _Derived(NamedStep, frozen=True):
    inputs: tuple[str, ...]

    @property
    def reads(self) -> tuple[str, ...]:
        return self.inputs


class Estimator(_Derived, frozen=True, tag="estimator"):
    """A fitted estimator, applied to its inputs side by side."""

    def run(self, groups: Groups, tables: Tables, parts: Parts) -> None:
        tables[self.name] = predict(parts, self.name, side_by_side(tables, self.inputs))


class Mean(_Derived, frozen=True, tag="mean"):
    def run(self, groups: Groups, tables: Tables, parts: Parts) -> None:
        tables[self.name] = np.mean([tables[name] for name in self.inputs], axis=0)


class Product(_Derived, frozen=True, tag="product"):
    """Dempster's rule for belief in single classes: the product, divided by what does not conflict."""

    def run(self, groups: Groups, tables: Tables, parts: Parts) -> None:
        agreed = np.prod([tables[name] for name in self.inputs], axis=0, dtype=np.float64) + 1e-300
        tables[self.name] = agreed / agreed.sum(axis=1, keepdims=True)


class Coupling(_Derived, frozen=True, tag="coupling"):
    """Class probabilities from P(i | i or j) for each pair i < j (Wu, Lin and Weng 2004, method 2)."""

    def run(self, groups: Groups, tables: Tables, parts: Parts) -> None:
        pairwise = np.clip(side_by_side(tables, self.inputs).astype(np.float64), 1e-7, 1 - 1e-7)
        classes = (1 + isqrt(1 + 8 * pairwise.shape[1])) // 2
        first, second = np.triu_indices(classes, 1)
        wins = np.zeros((len(pairwise), classes, classes))
        wins[:, first, second], wins[:, second, first] = pairwise, 1 - pairwise
        # Minimise the sum of (wins[j, i] p[i] - wins[i, j] p[j])², with a multiplier to make p sum to 1.
        system = np.ones((len(pairwise), classes + 1, classes + 1))
        system[:, :-1, :-1] = (wins**2).sum(axis=1)[:, None] * np.eye(classes) - wins * wins.transpose(
            0, 2, 1
        )
        system[:, -1, -1] = 0
        tables[self.name] = np.maximum(np.linalg.solve(system, np.eye(classes + 1)[-1])[:, :-1], 0)


class Evidence(_Derived, frozen=True, tag="evidence"):
    """Each input's score for the label that `winner` prefers and for its best rival, whatever those are."""

    winner: str  # one of the inputs

    def run(self, groups: Groups, tables: Tables, parts: Parts) -> None:
        scores = np.array([tables[name] for name in self.inputs])
        won = slice(None), np.arange(len(groups)), tables[self.winner].argmax(axis=1)
        for_winner = scores[won]
        scores[won] = -np.inf
        tables[self.name] = np.concatenate((for_winner, scores.max(axis=2))).T
