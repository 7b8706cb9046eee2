"""Choose the mistakes that are worth a picture."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from heapq import nlargest

from sketchd_training.evaluation.comparison import Absent, Comparison, Mark

_MAX_DRAWINGS = 24
_MAX_OF_ONE_CLASS = 6
_MAX_PAGES = 6


@dataclass(frozen=True, slots=True)
class Gallery:
    shown: list[Comparison]
    total: int


def worst_mislabelled(comparisons: Sequence[Comparison]) -> Gallery:
    """Isolated drawings with a wrong answer, the surest first: those mislead an application most."""
    confidences = {
        comparison: outcome.found.confidence
        for comparison in comparisons
        for outcome in comparison.mistakes
        if not comparison.is_page and isinstance(outcome.found, Mark)
    }
    return _varied(sorted(confidences, key=confidences.__getitem__, reverse=True))


def worst_rejected(comparisons: Sequence[Comparison]) -> Gallery:
    return _varied(
        comparison
        for comparison in comparisons
        for outcome in comparison.mistakes
        if not comparison.is_page and outcome.found is Absent.NOTHING
    )


def worst_pages(comparisons: Sequence[Comparison]) -> Gallery:
    wrong = [comparison for comparison in comparisons if comparison.is_page and comparison.mistakes]
    return Gallery(nlargest(_MAX_PAGES, wrong, key=lambda page: len(page.mistakes)), len(wrong))


def _varied(drawings: Iterable[Comparison]) -> Gallery:
    """The true classes take turns, so that one bad class cannot fill the gallery. The order is kept."""
    seen: Counter[str | Absent] = Counter()
    turns = {}
    for drawing in drawings:
        truth, _ = drawing.outcomes[0].labels
        turns[drawing] = seen[truth]
        seen[truth] += 1
    chosen = set(sorted(turns, key=turns.__getitem__)[:_MAX_DRAWINGS])
    shown = [drawing for drawing, turn in turns.items() if drawing in chosen and turn < _MAX_OF_ONE_CLASS]
    return Gallery(shown, len(turns))
