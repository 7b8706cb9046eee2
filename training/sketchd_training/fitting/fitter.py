"""Fit each part of a model once without each fold, and once on everything, with no core left idle.

Later steps need only the fits that left a fold out. So the fit on everything, which the model keeps, goes
last and is not waited for: it fills the time in which the main process prepares the next step.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

from numpy.random import Generator
from sklearn.base import clone

from sketchd.features.arrays import Indices
from sketchd_export.estimators.base import Scorer
from sketchd_export.estimators.network import Network
from sketchd_training.fitting.training_set import Selection, TrainingSet
from sketchd_training.workers import Result, in_background

if TYPE_CHECKING:  # workers load this module, and have no use for ONNX
    from sketchd_export.checkpoint import Checkpoint

NO_FOLD = -1  # leaving it out gives the fit that is kept


class Fitter(ExitStack):
    """Fills in a checkpoint. `on_fit` hears the name of each fit before it is awaited.

    Networks are the slowest to fit, so for them the folds may be merged into fewer: `network_folds`.
    """

    def __init__(
        self, checkpoint: "Checkpoint", rng: Generator, on_fit: Callable[[str], None], network_folds: int
    ) -> None:
        super().__init__()
        self.checkpoint, self.on_fit, self._rng = checkpoint, on_fit, rng
        self._network_folds = network_folds
        self._unfinished: dict[str, Iterator[Scorer]] = {}

    def start(self, work: Callable[..., Result], calls: Iterable[tuple[Any, ...]]) -> Iterator[Result]:
        return self.enter_context(in_background(work, calls))

    def new_seed(self) -> int:
        return int(self._rng.integers(2**31))

    def folds_for(self, estimator: Scorer, folds: Indices) -> Indices:
        """Each row's fold, as this estimator divides them."""
        return folds % self._network_folds if isinstance(estimator, Network) else folds

    def fit_by_fold(
        self,
        name: str,
        estimator: Scorer,
        inputs: Selection,
        folds: Sequence[int],
        set_without: Callable[[int], TrainingSet],
    ) -> Iterator[tuple[int, Scorer]]:
        """Each fold, with the estimator that never saw it."""
        self.on_fit(name)
        unfitted = self._prepare(name, estimator, inputs)
        fits = self.start(
            TrainingSet.fit, [(set_without(fold), clone(unfitted)) for fold in (*folds, NO_FOLD)]
        )
        for fold in folds:
            self.on_fit(name)
            yield fold, next(fits)
        self.collect()
        self._unfinished[name] = fits

    def fit_last(self, name: str, estimator: Scorer, training_set: TrainingSet) -> None:
        """One that no later step reads, and so needs no folds."""
        self.on_fit(name)
        fitted = training_set.fit(self._prepare(name, estimator, training_set.inputs))
        self.collect()
        self.checkpoint.estimators[name] = fitted

    def collect(self) -> None:
        """Wait for the fits on everything, and put them in the checkpoint."""
        while self._unfinished:
            name, fits = self._unfinished.popitem()
            (self.checkpoint.estimators[name],) = fits

    def _prepare(self, name: str, estimator: Scorer, inputs: Selection) -> Scorer:
        """An unfitted copy, with those settings filled in that only training knows."""
        known = {"seed": self.new_seed(), "blocks": tuple(table.shape[1] for table in inputs.tables)}
        self.checkpoint.keep_sample(name, inputs, self._rng)
        unfitted: Scorer = clone(estimator)
        unfitted.set_params(**{key: known[key] for key in known.keys() & estimator.get_params()})
        return unfitted
