"""The small network that tells whole symbols from wrong groupings."""

from typing import Any

import numpy as np
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler

from sketchd.features.arrays import Floats, Indices
from sketchd_export.estimators.base import Scorer

MAX_LOG_ODDS = 20.0
_SCALER_ROWS = 10_000  # plenty for a mean and a deviation, which are worked out on copies in float64


class OddsNetwork(Scorer):
    """A small network that gives the log odds of each target from 1 up against target 0."""

    def __init__(
        self, hidden: tuple[int, ...] = (128,), passes: int = 12, decay: float = 0.01, seed: int = 0
    ) -> None:
        self.hidden, self.passes, self.decay, self.seed = hidden, passes, decay, seed

    def _fit(self, rows: Floats, targets: Indices) -> None:
        self.scaler_ = StandardScaler().fit(rows[:: 1 + len(rows) // _SCALER_ROWS])
        self.scaler_.scale_ = np.maximum(self.scaler_.scale_, 0.05)  # a column that hardly varies stays quiet
        scaled = self.scaler_.transform(rows)
        common: dict[str, Any] = {"alpha": self.decay, "random_state": self.seed, "n_iter_no_change": 1000}
        self.network_ = MLPClassifier(self.hidden, learning_rate_init=2e-3, max_iter=self.passes, **common)
        self.network_.fit(scaled, targets)
        # Smaller steps at the end settle the weights.
        self.network_.set_params(warm_start=True, learning_rate_init=2e-4, max_iter=max(self.passes // 4, 1))
        self.network_.fit(scaled, targets)

    def _score(self, rows: Floats) -> Floats:
        log_shares = np.log(self.network_.predict_proba(self.scaler_.transform(rows)) + 1e-300)
        log_odds: Floats = np.clip(log_shares[:, 1:] - log_shares[:, :1], -MAX_LOG_ODDS, MAX_LOG_ODDS)
        return log_odds
