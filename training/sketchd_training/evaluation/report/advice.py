"""What to draw more of."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal

from sketchd.ink.drawing import NO_SYMBOL
from sketchd_training.evaluation.comparison import Absent, outcomes_of
from sketchd_training.evaluation.results import Evaluation

Cause = Literal["unknown", "confused", "rejected", "misgrouped", "accepted"]


@dataclass(frozen=True, slots=True)
class Need:
    """A class that was not always read right."""

    label: str
    examples: int
    misread_as: Counter[str | Absent]
    cause: Cause  # the most common one

    @property
    def share_missed(self) -> float:
        return self.misread_as.total() / self.examples


def find_needs(evaluation: Evaluation) -> list[Need]:
    """The class with the largest share missed comes first."""
    needs = []
    for truth, row in evaluation.confusions.items():
        misread_as = Counter({reading: count for reading, count in row.items() if reading != truth})
        if isinstance(truth, str) and misread_as:
            cause = "unknown" if truth in evaluation.unknown_labels else _main_cause(misread_as)
            needs.append(Need(truth, row.total(), misread_as, cause))
    needs += _need_for_rejection(evaluation)
    return sorted(needs, key=lambda need: (-need.share_missed, -need.examples, need.label))


def count_stray_symbols(evaluation: Evaluation) -> int:
    """Those found on pages in ink that belongs to no symbol."""
    pages = (comparison for comparison in evaluation.comparisons if comparison.is_page)
    return sum(outcome.true is Absent.NOTHING for outcome in outcomes_of(pages))


def _main_cause(misread_as: Counter[str | Absent]) -> Cause:
    causes: Counter[Cause] = Counter()
    causes["confused"] = sum(count for reading, count in misread_as.items() if isinstance(reading, str))
    causes["rejected"] = misread_as[Absent.NOTHING]
    causes["misgrouped"] = misread_as[Absent.MISGROUPED]
    return causes.most_common(1)[0][0]


def _need_for_rejection(evaluation: Evaluation) -> list[Need]:
    """From isolated drawings alone: on a page, ink that is no symbol comes in no countable examples."""
    labels = [
        comparison.outcomes[0].labels for comparison in evaluation.comparisons if not comparison.is_page
    ]
    readings = [reading for truth, reading in labels if truth is Absent.NOTHING]
    accepted: Counter[str | Absent] = Counter(reading for reading in readings if isinstance(reading, str))
    return [Need(NO_SYMBOL, len(readings), accepted, "accepted")] if accepted else []
