"""Score one model, reading the ink just as `sketchd recognize` does."""

from collections.abc import Iterable

from sketchd.ink.drawing import Drawing
from sketchd.model.scoring import Model
from sketchd.page.whole import read_isolated, read_page
from sketchd_training.evaluation.comparison import Mark, Renaming, compare, outcomes_of
from sketchd_training.evaluation.errors import EvaluationError
from sketchd_training.evaluation.results import Evaluation


def evaluate(
    model: Model, drawings: Iterable[Drawing], *, reject: bool = True, rename: Renaming | None = None
) -> Evaluation:
    """Without `reject`, each isolated drawing gets a label. `rename` applies to truth and reading alike."""
    rename = rename or {}
    labelled = gather_labelled(drawings)
    isolated = read_isolated(
        model, (drawing for drawing in labelled if drawing.symbols is None), reject=reject
    )
    comparisons = [
        compare(drawing, next(isolated) if drawing.symbols is None else read_page(model, drawing), rename)
        for drawing in labelled
    ]
    wanted = {outcome.true.label for outcome in outcomes_of(comparisons) if isinstance(outcome.true, Mark)}
    known = {rename.get(label, label) for label in model.all_labels}
    return Evaluation(comparisons, frozenset(wanted - known))


def gather_labelled(drawings: Iterable[Drawing]) -> list[Drawing]:
    """All of the drawings, checked before any long work."""
    labelled = []
    for drawing in drawings:
        if drawing.symbols is None and not drawing.word:
            raise EvaluationError(f'{drawing.origin}: it has no "word" or "symbols" to score against')
        labelled.append(drawing)
    if not labelled:
        raise EvaluationError("there are no drawings to score")
    return labelled
