"""SVMs over features. Their columns come in `blocks` of given widths, and each block counts equally."""

import numpy as np
from sklearn.decomposition import PCA
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import KFold
from sklearn.svm import SVC, LinearSVC, OneClassSVM

from sketchd.features.arrays import Floats, Indices, slices
from sketchd_export.estimators.base import BATCH, Scorer

_FAINT = 1e-3
_MAX_RANK = 500  # the weaker directions cost memory and time, and add nothing


class KernelSvm(Scorer):
    """One-against-all RBF SVMs on a low-rank kernel map, whose cost does not grow with the examples."""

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
        self.scale_ = _block_scale(rows, self.blocks, self.standardise)
        self.pca_ = PCA(min(self.dimensions, *rows.shape), svd_solver="covariance_eigh")
        with np.errstate(invalid="ignore"):  # rows that are all alike have no share of variance to report
            reduced = self.pca_.fit_transform(rows * self.scale_)
        self.landmarks_ = reduced[np.random.default_rng(self.seed).permutation(len(rows))[: self.landmarks]]
        # Nyström's map. scikit-learn's keeps the faint directions of near-identical landmarks, and so needs
        # weights that cancel beyond the precision of float32.
        strengths, directions = np.linalg.eigh(rbf_kernel(self.landmarks_, gamma=self.gamma))
        kept = np.flatnonzero(strengths > _FAINT)[-_MAX_RANK:]
        self.whitening_ = directions[:, kept] / np.sqrt(strengths[kept])
        self.svm_ = LinearSVC(C=self.c, dual=True, tol=0.2, max_iter=100, random_state=self.seed)
        mapped = np.empty((len(rows), len(kept)))
        for batch in slices(len(rows), BATCH):
            mapped[batch] = self._mapped(rows[batch])
        self.svm_.fit(mapped, targets)

    def _mapped(self, rows: Floats) -> Floats:
        reduced = self.pca_.transform(rows * self.scale_)
        mapped: Floats = rbf_kernel(reduced, self.landmarks_, gamma=self.gamma) @ self.whitening_
        return mapped

    def _score(self, rows: Floats) -> Floats:
        scores: Floats = self.svm_.decision_function(self._mapped(rows))
        return scores if scores.ndim == 2 else np.column_stack((-scores, scores))  # two classes share a score


class PairwiseSvm(Scorer):
    """LIBSVM's one-against-one SVMs: for each pair of classes i < j, the margin in favour of i."""

    def __init__(
        self, blocks: tuple[int, ...] = (), kernel: str = "rbf", gamma: float = 1.0, c: float = 10.0
    ) -> None:
        self.blocks, self.kernel, self.gamma, self.c = blocks, kernel, gamma, c

    def _fit(self, rows: Floats, targets: Indices) -> None:
        self.scale_, self.mean_ = _block_scale(rows, self.blocks, standardise=True), rows.mean(axis=0)
        self.svm_ = SVC(kernel=self.kernel, gamma=self.gamma, C=self.c, decision_function_shape="ovo")
        self.svm_.fit((rows - self.mean_) * self.scale_, targets)

    def _score(self, rows: Floats) -> Floats:
        margins: Floats = self.svm_.decision_function((rows - self.mean_) * self.scale_)
        return margins if margins.ndim == 2 else -margins[:, None]  # for two classes it favours the second


class NoveltySvm(Scorer):
    """A one-class SVM: negative for rows unlike those fitted, as about `nu` of new true rows are."""

    def __init__(self, blocks: tuple[int, ...] = (), nu: float = 0.01, gamma: float = 0.5) -> None:
        self.blocks, self.nu, self.gamma = blocks, nu, gamma

    def _fit(self, rows: Floats, targets: Indices) -> None:
        self.scale_, self.mean_ = _block_scale(rows, self.blocks, standardise=True), rows.mean(axis=0)
        scaled = (rows - self.mean_) * self.scale_
        self.svm_ = OneClassSVM(nu=self.nu, gamma=self.gamma)
        # Its own threshold hugs a few examples, and then turns away a fifth of new ones whatever nu is.
        held_out = [
            self.svm_.fit(scaled[fitted]).score_samples(scaled[rest]) / len(fitted)
            for fitted, rest in KFold(min(5, len(rows)), shuffle=True, random_state=0).split(scaled)
        ]
        self.threshold_ = np.quantile(np.concatenate(held_out), self.nu) * len(rows)
        self.svm_.fit(scaled)

    def _score(self, rows: Floats) -> Floats:
        margins: Floats = (
            self.svm_.score_samples((rows - self.mean_) * self.scale_)[:, None] - self.threshold_
        )
        return margins


def _block_scale(rows: Floats, blocks: tuple[int, ...], standardise: bool) -> Floats:
    """Factors that bring the total variance to 1, shared equally by the blocks or even the columns."""
    variance = rows.var(axis=0, dtype=np.float64)
    variance += 1e-3 * variance.mean() + 1e-6  # so that a column which hardly varies is not blown up
    scale: Floats = 1 / np.sqrt(variance) if standardise else np.ones_like(variance)
    parts = np.split(np.arange(len(scale)), np.cumsum(blocks[:-1], dtype=int))
    for block in parts:
        scale[block] /= np.sqrt(variance[block] @ scale[block] ** 2 * len(parts))
    return scale
