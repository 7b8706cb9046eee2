"""What all our estimators share: `decision_function` gives a table with one row of scores a group."""

import warnings
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning

from sketchd.features.arrays import Floats, Indices

_PREDICTION_BATCH = 1024  # rows


class Scorer(BaseEstimator):  # type: ignore[misc]
    def fit(self, rows: Floats, targets: Indices) -> Self:
        """`targets` count from 0 and none is missing."""
        self.n_features_in_ = rows.shape[1]
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # the caps are deliberate
            self._fit(rows, targets)
        return self

    def decision_function(self, rows: Floats) -> Floats:
        batches = range(0, len(rows), _PREDICTION_BATCH)
        return np.concatenate(
            [self._score(rows[at : at + _PREDICTION_BATCH].astype(np.float64)) for at in batches]
        )

    def _fit(self, rows: Floats, targets: Indices) -> None:
        raise NotImplementedError

    def _score(self, rows: Floats) -> Floats:
        raise NotImplementedError
