"""Score a preset on writers that it was not fitted to."""

from collections.abc import Iterable

from sketchd.errors import TrainingError
from sketchd.ink.drawing import Drawing
from sketchd_export.export import as_model
from sketchd_training.evaluation.comparison import Renaming
from sketchd_training.evaluation.errors import EvaluationError
from sketchd_training.evaluation.results import Evaluation
from sketchd_training.evaluation.scoring import evaluate, gather_labelled
from sketchd_training.examples.folds import FOLDS, split_by_writer
from sketchd_training.presets import Preset
from sketchd_training.train import train
from sketchd_training.workers import OnProgress


def cross_validate(
    drawings: Iterable[Drawing],
    preset: Preset,
    folds: int = FOLDS,
    *,
    reject: bool = True,
    rename: Renaming | None = None,
    progress: OnProgress = lambda *_: None,
) -> Evaluation:
    """Each drawing is read once, by the model fitted to the other folds. No writer is in two folds."""
    split = split_by_writer(gather_labelled(drawings), folds)
    if len(split) < 2:
        raise EvaluationError('cross-validation needs two writers or more; give each drawing its "writer"')
    results = []
    for index, held_out in enumerate(split):
        task = f"fold {index + 1} of {len(split)}"
        progress(task, index, len(split))
        others = [drawing for fold in split if fold is not held_out for drawing in fold]
        try:
            model = as_model(train(others, preset)[0])
        except TrainingError as error:
            raise TrainingError(f"{task}, which leaves out writer {held_out[0].writer!r}: {error}") from None
        results.append(evaluate(model, held_out, reject=reject, rename=rename))
    return Evaluation(
        [comparison for result in results for comparison in result.comparisons],
        frozenset(label for result in results for label in result.unknown_labels),
    )
