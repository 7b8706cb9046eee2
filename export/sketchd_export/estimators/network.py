"""The small networks that read a page's layout."""

from typing import Self
from warnings import catch_warnings

import numpy as np
from sklearn import clone, config_context
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler

from sketchd.features.arrays import Floats, Indices
from sketchd_export.estimators.base import Rows, Scorer

MAX_LOG_ODDS = 20.0
_SCALER_ROWS = 10_000  # plenty for a mean and a deviation, which are worked out on copies in float64
_BATCH = 256
_CHUNK = 128 * _BATCH  # rows that are copied and scaled at once
_FIRST_RATE = 3e-3
_FITTED = "coefs_", "intercepts_", "n_features_in_", "n_layers_", "n_outputs_", "out_activation_"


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
        outcomes = np.arange(max(self.outcomes, targets.max() + 1))
        weights = np.ones(len(rows)) if weights is None else weights
        # With a warm start, each call of `fit` goes on from the last one's weights, at the rate then set.
        self.network_ = MLPClassifier(
            self.hidden, alpha=self.decay, max_iter=1, shuffle=False, warm_start=True, random_state=self.seed
        )
        rng, chunks = np.random.default_rng(self.seed), -(-len(rows) // _CHUNK)
        # Ever smaller steps settle the weights.
        for rate in _FIRST_RATE * (1 + np.cos(np.linspace(0, 0.9 * np.pi, self.passes))) / 2:
            for chunk in np.array_split(rng.permutation(len(rows)), chunks):
                self.network_.set_params(learning_rate_init=rate, batch_size=min(_BATCH, len(chunk)))
                self._learn(rows[chunk], targets[chunk], weights[chunk], outcomes)
        # The optimiser's state is of no more use, and a checkpoint could not hold it.
        learner, self.network_ = self.network_, clone(self.network_)
        for name in _FITTED:
            setattr(self.network_, name, getattr(learner, name))
        return self

    def _learn(self, rows: Floats, targets: Indices, weights: Floats, outcomes: Indices) -> None:
        rows = self.scaler_.transform(rows, copy=False)
        # A warm start must meet every outcome, so an average row stands in for each that is missing.
        if len(missing := np.setdiff1d(outcomes, targets)):
            rows, targets = np.pad(rows, ((len(missing), 0), (0, 0))), np.concatenate((missing, targets))
            weights = np.pad(weights, (len(missing), 0), constant_values=1)
        # The weights are still checked, and any NaN reaches them. Stopping after one pass is deliberate.
        with config_context(assume_finite=True), catch_warnings(action="ignore", category=ConvergenceWarning):
            self.network_.fit(rows, targets, weights)

    def _score(self, rows: Floats) -> Floats:
        shares: Floats = self.network_.predict_proba(self.scaler_.transform(rows))
        return shares


class OddsNetwork(Network):
    """Gives the log odds of each outcome from 1 up against outcome 0."""

    def _score(self, rows: Floats) -> Floats:
        log_shares = np.log(super()._score(rows) + 1e-300)
        log_odds: Floats = np.clip(log_shares[:, 1:] - log_shares[:, :1], -MAX_LOG_ODDS, MAX_LOG_ODDS)
        return log_odds
