"""One stroke's work on stock libraries: the yardstick for sketchd's speed.

Seven candidates are each scored by 14 hmmlearn HMMs of 16 states on ten observations of five values, by
mahotas Zernike moments of order 12 on a 100 by 100 bitmap, and by an SVC fitted on 3,000 rows of 61 values.
Fragmenting, drawing the bitmap, segmenting and sockets are left out, which favours the stock libraries.
"""

import numpy as np
from hmmlearn.hmm import GaussianHMM
from mahotas.features import zernike_moments
from sklearn.svm import SVC

CANDIDATES, CLASSES, STATES, OBSERVATIONS, VALUES = 7, 14, 16, 10, 5
SIDE, ORDER, ROWS, COLUMNS = 100, 12, 3000, 61


class Stock:
    def __init__(self) -> None:
        rng = np.random.default_rng(0)
        self._hmms = [_left_to_right(rng) for _ in range(CLASSES)]
        self._observations = rng.normal(size=(OBSERVATIONS, VALUES))
        y, x = np.mgrid[:SIDE, :SIDE] - SIDE / 2
        self._bitmap = (np.abs(np.hypot(x, y) - 40) < 1) | ((np.abs(y) < 1) & (np.abs(x) < 40))
        labels = rng.integers(CLASSES, size=ROWS)
        self._svc = SVC().fit(
            rng.normal(size=(CLASSES, COLUMNS))[labels] + rng.normal(size=(ROWS, COLUMNS)), labels
        )

    def stroke(self) -> None:
        for _ in range(CANDIDATES):
            scores = [hmm.score(self._observations) for hmm in self._hmms]
            moments = zernike_moments(self._bitmap, SIDE / 2, degree=ORDER)
            self._svc.decision_function(np.concatenate((scores, moments[2:]))[None])


def _left_to_right(rng: np.random.Generator) -> GaussianHMM:
    hmm = GaussianHMM(STATES, covariance_type="diag")
    moves = np.triu(rng.random((STATES, STATES)))
    hmm.startprob_, hmm.transmat_ = np.eye(STATES)[0], moves / moves.sum(axis=1, keepdims=True)
    hmm.means_, hmm.covars_ = rng.normal(size=(STATES, VALUES)), np.ones((STATES, VALUES))
    return hmm
