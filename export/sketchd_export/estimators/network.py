"""The small networks that read a page's layout."""

from itertools import pairwise
from typing import Self

import numpy as np
from numpy.random import RandomState
from sklearn import config_context
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler

from sketchd.features.arrays import Floats, Indices, slices
from sketchd_export.estimators.base import Rows, Scorer

MAX_LOG_ODDS = 20.0
_SCALER_ROWS = 10_000  # plenty for a mean and a deviation, which are worked out on copies in float64
_BATCH = 256
_CHUNK = 32 * _BATCH


class Network(Scorer):
    """Gives the probability of each outcome."""

    def __init__(
        self,
        hidden: tuple[int, ...] = (128,),
        passes: int = 12,
        decay: float = 0.01,
        outcomes: int = 2,
        seed: int = 0,
    ) -> None:
        """There are more `outcomes` if the targets show more."""
        self.hidden, self.passes, self.decay, self.outcomes, self.seed = hidden, passes, decay, outcomes, seed

    def fit(self, rows: Rows, targets: Indices, weights: Floats | None = None) -> Self:
        """The rows are the largest thing in memory, so they are copied and scaled a few at a time."""
        self.scaler_ = StandardScaler().fit(rows[:: 1 + len(rows) // _SCALER_ROWS])
        self.scaler_.scale_ = np.maximum(self.scaler_.scale_, 0.05)  # a column that hardly varies stays quiet
        self.n_features_in_ = self.scaler_.n_features_in_
        classes = np.arange(max(self.outcomes, targets.max() + 1))
        self.network_ = MLPClassifier(self.hidden, alpha=self.decay, shuffle=False, random_state=self.seed)
        shuffler = self._shuffler(len(classes))
        # Ever smaller steps settle the weights.
        for rate in 3e-3 * (1 + np.cos(np.linspace(0, 0.9 * np.pi, self.passes))) / 2:
            self.network_.set_params(learning_rate_init=rate)
            self._pass(rows, targets, weights, classes, shuffler.permutation(len(rows)))
            del self.network_._optimizer  # or it would keep its first rate
        return self

    def _pass(
        self, rows: Rows, targets: Indices, weights: Floats | None, classes: Indices, order: Indices
    ) -> None:
        with config_context(assume_finite=True):  # the weights are still checked, and any NaN reaches them
            for chunk in (order[part] for part in slices(len(order), _CHUNK)):
                scaled = self.scaler_.transform(rows[chunk], copy=False)
                self.network_.batch_size = min(_BATCH, len(chunk))
                self.network_.partial_fit(
                    scaled, targets[chunk], None if weights is None else weights[chunk], classes
                )

    def _shuffler(self, outcomes: int) -> RandomState:
        """The seed's numbers, after those that scikit-learn takes for the first weights."""
        widths = self.n_features_in_, *self.hidden, outcomes if outcomes > 2 else 1
        shuffler = RandomState(self.seed)
        shuffler.random_sample(sum((before + 1) * after for before, after in pairwise(widths)))
        return shuffler

    def _score(self, rows: Floats) -> Floats:
        shares: Floats = self.network_.predict_proba(self.scaler_.transform(rows))
        return shares


class OddsNetwork(Network):
    """Gives the log odds of each outcome from 1 up against outcome 0."""

    def _score(self, rows: Floats) -> Floats:
        log_shares = np.log(super()._score(rows) + 1e-300)
        log_odds: Floats = np.clip(log_shares[:, 1:] - log_shares[:, :1], -MAX_LOG_ODDS, MAX_LOG_ODDS)
        return log_odds
