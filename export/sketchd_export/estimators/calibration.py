"""From classifiers' held-out scores to probabilities."""

from itertools import combinations

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import expit, log_softmax, softmax
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix
from sklearn.svm import LinearSVC

from sketchd.features.arrays import Floats, Indices
from sketchd_export.estimators.base import Scorer

_RIVALS = 3


class FusionSvm(Scorer):
    """Class probabilities from several views' class scores, given side by side.

    A ranking SVM learns how far to trust each view, from the gaps between the true class's scores and its
    rivals'. One weight a view needs few examples, and suits new writers better than one for each class.
    """

    def _fit(self, rows: Floats, targets: Indices) -> None:
        self.classes_ = np.unique(targets)
        scores = self._by_view(rows)
        examples = np.arange(len(rows))[:, None]
        rivalry = scores.sum(axis=1)
        rivalry[examples, targets[:, None]] = -np.inf
        rivals = np.argsort(-rivalry, axis=1)[:, : min(_RIVALS, len(self.classes_) - 1)]
        gaps = (scores[examples, :, targets[:, None]] - scores[examples, :, rivals]).reshape(rivals.size, -1)
        side = np.resize([1, -1], len(gaps))  # mirroring half gives the SVM its two classes
        self.svm_ = LinearSVC(loss="hinge", fit_intercept=False, max_iter=2000, random_state=0)
        self.svm_.fit(gaps * side[:, None], side)
        self.sharpness_ = fit_sharpness(self.svm_.coef_[0] @ scores, targets)

    def _score(self, rows: Floats) -> Floats:
        probabilities: Floats = softmax(self.sharpness_ * self.svm_.coef_[0] @ self._by_view(rows), axis=1)
        return probabilities

    def _by_view(self, rows: Floats) -> Floats:
        return rows.reshape(len(rows), -1, len(self.classes_)).astype(np.float64)


class Softmax(Scorer):
    """Keeps the ranking of one view's class scores."""

    def _fit(self, rows: Floats, targets: Indices) -> None:
        self.sharpness_ = fit_sharpness(rows, targets)

    def _score(self, rows: Floats) -> Floats:
        probabilities: Floats = softmax(self.sharpness_ * rows, axis=1)
        return probabilities


class PlattScaling(Scorer):
    """P(i | i or j) from the margin of each pair of classes i < j."""

    def _fit(self, rows: Floats, targets: Indices) -> None:
        sigmoids = []
        for margins, pair in zip(rows.T, combinations(range(targets.max() + 1), 2), strict=True):
            either = np.isin(targets, pair)
            fit = LogisticRegression(C=10).fit(margins[either, None], targets[either] == pair[0])
            sigmoids.append((fit.coef_[0, 0], fit.intercept_[0]))
        self.slopes_, self.offsets_ = np.array(sigmoids, dtype=np.float64).T

    def _score(self, rows: Floats) -> Floats:
        probabilities: Floats = expit(rows * self.slopes_ + self.offsets_)
        return probabilities


class DecisionTable(Scorer):
    """P(class | the class that a view chose), counted; the product of two of these is naive Bayes."""

    def _fit(self, rows: Floats, targets: Indices) -> None:
        counts = confusion_matrix(targets, rows.argmax(axis=1)).T + 1 / rows.shape[1]  # nothing is impossible
        self.table_ = counts / counts.sum(axis=1, keepdims=True)

    def _score(self, rows: Floats) -> Floats:
        probabilities: Floats = self.table_[rows.argmax(axis=1)]
        return probabilities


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
