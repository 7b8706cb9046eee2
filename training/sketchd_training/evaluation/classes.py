"""What became of each class."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from sketchd_training.evaluation.comparison import SCORED_BY_STROKE, Absent, Comparison, Outcome

Confusions = dict[str | Absent, Counter[str | Absent]]  # by the truth, then by the reading


@dataclass(frozen=True, slots=True)
class ClassScore:
    label: str
    examples: int  # in the truth
    found: int  # in the readings, rightly or not
    right: int

    @property
    def recall(self) -> float | None:
        return self.right / self.examples if self.examples else None

    @property
    def precision(self) -> float | None:
        return self.right / self.found if self.found else None

    @property
    def mistakes(self) -> int:
        return self.examples + self.found - 2 * self.right


def count_confusions(outcomes: Iterable[Outcome]) -> Confusions:
    confusions: Confusions = defaultdict(Counter)
    for outcome in outcomes:
        truth, reading = outcome.labels
        confusions[truth][reading] += 1
    return dict(confusions)


def score_classes(confusions: Confusions) -> list[ClassScore]:
    """Lowest recall first. Labels that were only read come last."""
    found: Counter[str | Absent] = Counter()
    for row in confusions.values():
        found.update(row)
    scores = []
    for label in confusions.keys() | found.keys():
        if isinstance(label, str):
            row = confusions.get(label, Counter())
            scores.append(ClassScore(label, row.total(), found[label], row[label]))
    return sorted(scores, key=lambda score: (score.recall is None, score.recall, score.label))


def count_ungrouped_strokes(comparisons: Iterable[Comparison]) -> dict[str, tuple[int, int]]:
    """For each label that pages score by stroke alone, its strokes read right and its strokes in all."""
    strokes: Counter[tuple[str, bool]] = Counter()
    for comparison in comparisons:
        strokes.update(comparison.strokes)
    return {
        label: (strokes[label, True], total)
        for label in sorted(SCORED_BY_STROKE)
        if (total := strokes[label, True] + strokes[label, False])
    }
