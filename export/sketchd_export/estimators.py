"""The estimators that a model may hold. Each gives a table of scores through `decision_function`."""

import warnings
from typing import Any, Self

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax
from sklearn.base import BaseEstimator
from sklearn.decomposition import PCA
from sklearn.exceptions import ConvergenceWarning
from sklearn.kernel_approximation import Nystroem
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from sketchd.features.arrays import Floats, Indices

MAX_LOG_ODDS = 20.0
_PREDICTION_BATCH = 4096  # rows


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


class KernelSvm(Scorer):
    """One-against-all RBF SVMs on a low-rank kernel map, so that their cost does not grow with the examples.

    The columns come in `blocks` of these widths, and each block counts equally in the distance.
    """

    def __init__(
        self,
        blocks: tuple[int, ...] = (),
        standardise: bool = False,
        dimensions: int = 96,
        landmarks: int = 800,
        gamma: float = 0.5,
        c: float = 4.0,
        seed: int = 0,
    ) -> None:
        self.blocks, self.standardise, self.dimensions = blocks, standardise, dimensions
        self.landmarks, self.gamma, self.c, self.seed = landmarks, gamma, c, seed

    def _fit(self, rows: Floats, targets: Indices) -> None:
        rows = rows.astype(np.float64)
        variance = rows.var(axis=0) + 1e-8
        scale = 1 / np.sqrt(variance) if self.standardise else np.ones_like(variance)
        for block in np.split(np.arange(len(scale)), np.cumsum(self.blocks[:-1], dtype=int)):
            scale[block] /= np.sqrt(variance[block] @ scale[block] ** 2 * max(len(self.blocks), 1))
        self.scale_ = scale
        with np.errstate(invalid="ignore"):  # rows that are all alike have no share of variance to report
            self.pca_ = PCA(min(self.dimensions, *rows.shape), svd_solver="covariance_eigh").fit(rows * scale)
        reduced = self.pca_.transform(rows * scale)
        self.kernel_map_ = Nystroem(
            gamma=self.gamma, n_components=min(self.landmarks, len(rows)), random_state=self.seed
        )
        mapped = self.kernel_map_.fit_transform(reduced)
        self.svm_ = LinearSVC(C=self.c, dual=True, tol=0.2, max_iter=100, random_state=self.seed).fit(
            mapped, targets
        )

    def _score(self, rows: Floats) -> Floats:
        mapped = self.kernel_map_.transform(self.pca_.transform(rows * self.scale_))
        return per_class(self.svm_.decision_function(mapped))


class FusionSvm(Scorer):
    """Class probabilities from several views' class scores, given side by side.

    A ranking SVM learns how far to trust each view, from the gaps between the scores of the true class and of its
    rivals. With a few weights for each class rather than one for each pair, it can be fitted to few examples.
    """

    def __init__(self, class_freedom: float = 0.3, c: float = 1.0) -> None:
        self.class_freedom, self.c = class_freedom, c

    def _fit(self, rows: Floats, targets: Indices) -> None:
        classes = targets.max() + 1
        scores = rows.reshape(len(rows), -1, classes).astype(np.float64)  # (examples, views, classes)
        rivalry = scores.sum(axis=1)
        rivalry[np.arange(len(rows)), targets] = -np.inf
        rivals = np.argsort(-rivalry, axis=1)[:, : min(3, classes - 1)]
        example = np.arange(len(rows)).repeat(rivals.shape[1])

        gaps = np.zeros(
            (len(example), classes + 1, scores.shape[1])
        )  # the last slot is shared by all classes
        for sign, label in (1, targets[example]), (-1, rivals.ravel()):
            gaps[np.arange(len(example)), label] = sign * self.class_freedom * scores[example, :, label]
            gaps[:, -1] += sign * scores[example, :, label]
        side = np.resize([1, -1], len(example))  # mirroring half gives the SVM its two classes
        self.svm_ = LinearSVC(C=self.c, loss="hinge", fit_intercept=False, max_iter=2000, random_state=0)
        weights = self.svm_.fit(gaps.reshape(len(gaps), -1) * side[:, None], side).coef_.reshape(
            classes + 1, -1
        )
        self.weights_ = (weights[-1] + self.class_freedom * weights[:-1]).T
        self.sharpness_ = fit_sharpness((scores * self.weights_).sum(axis=1), targets)

    def _score(self, rows: Floats) -> Floats:
        fused = (rows.reshape(len(rows), *self.weights_.shape) * self.weights_).sum(axis=1)
        probabilities: Floats = softmax(self.sharpness_ * fused, axis=1)
        return probabilities


class OddsNetwork(Scorer):
    """A small network that gives the log odds of each target from 1 up against target 0."""

    def __init__(
        self, hidden: tuple[int, ...] = (128,), passes: int = 12, decay: float = 0.01, seed: int = 0
    ) -> None:
        self.hidden, self.passes, self.decay, self.seed = hidden, passes, decay, seed

    def _fit(self, rows: Floats, targets: Indices) -> None:
        self.scaler_ = StandardScaler().fit(rows)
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


def per_class(scores: Floats) -> Floats:
    """scikit-learn gives two classes a single score, which is the second's."""
    return scores if scores.ndim == 2 else np.column_stack((-scores, scores))


def fit_sharpness(scores: Floats, targets: Indices) -> float:
    """The factor that makes the softmax of held-out scores a calibrated probability."""
    # Platt's prior: n examples that are all right support a confidence of about 1 - 1/n, not certainty.
    doubt = 1 / (len(targets) + 2)

    def loss(log_sharpness: float) -> float:
        log_shares = log_softmax(np.exp(log_sharpness) * scores, axis=1)
        return float(
            -(1 - doubt) * log_shares[np.arange(len(targets)), targets].mean() - doubt * log_shares.mean()
        )

    return float(np.exp(minimize_scalar(loss, bounds=(-5, 7), method="bounded").x))
