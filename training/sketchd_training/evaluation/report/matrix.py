"""The confusion matrix, cut to a size that a person can read."""

from collections import Counter
from dataclasses import dataclass

from sketchd_training.evaluation.comparison import Absent
from sketchd_training.evaluation.results import Evaluation

MAX_LABELS = 64  # also keeps the page from growing with the square of their number


@dataclass(frozen=True, slots=True)
class Matrix:
    columns: list[str | Absent]
    rows: list[tuple[str | Absent, Counter[str | Absent]]]
    labels_left_out: int


def confusion_matrix(evaluation: Evaluation) -> Matrix:
    """Of the labels with the most mistakes, in alphabetical order."""
    confusions = evaluation.confusions
    worst = sorted(evaluation.classes, key=lambda score: -score.mistakes)[:MAX_LABELS]
    labels = sorted(score.label for score in worst)
    readings = {reading for row in confusions.values() for reading in row}
    return Matrix(
        columns=[*labels, *(absent for absent in Absent if absent in readings)],
        rows=[(truth, confusions[truth]) for truth in (*labels, *Absent) if truth in confusions],
        labels_left_out=len(evaluation.classes) - len(labels),
    )
