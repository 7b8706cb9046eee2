"""What all our estimators share: `decision_function` gives a table with one row of scores a group."""

import warnings
from typing import Protocol, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning

from sketchd.features.arrays import Floats, Indices, slices

BATCH = 1024  # rows scored at once


class Rows(Protocol):
    """An array, or something that gathers its rows when asked, so that all need not be copied at once."""

    def __len__(self) -> int: ...

    def __getitem__(self, which: slice | Indices, /) -> Floats: ...


class Scorer(BaseEstimator):  # type: ignore[misc]
    def fit(self, rows: Rows, targets: Indices) -> Self:
        """`targets` count from 0 and none is missing."""
        table = rows[:]
        self.n_features_in_ = table.shape[1]
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # the caps are deliberate
            self._fit(table, targets)
        return self

    def decision_function(self, rows: Rows) -> Floats:
        batches = slices(len(rows), BATCH)
        return np.concatenate([self._score(rows[batch].astype(np.float64)) for batch in batches])

    def _fit(self, rows: Floats, targets: Indices) -> None:
        raise NotImplementedError

    def _score(self, rows: Floats) -> Floats:
        raise NotImplementedError
