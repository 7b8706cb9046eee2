"""The headline figures: shares from 0 to 1, each left out if the ink has nothing for it to count."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean

from sketchd_training.evaluation.comparison import Absent, Comparison, Mark, outcomes_of

Figures = dict[str, float]

DIGITS = 4
MEANINGS = {
    "accuracy": "isolated symbols labelled right",
    "class_mean_accuracy": "the same, with each class weighing alike",
    "none_rejected": "drawings of no symbol that were rejected",
    "recall": "symbols on pages found with the right label and strokes",
    "precision": "symbols found on pages that are right",
    "strokes": "labelled strokes that were given their label and no other",
    "pages": "pages with every symbol and no other",
    "text_as_symbol": "strokes of handwriting taken for a symbol; lower is better",
    "links": "rightly found arrows that name both their ends",
}


def figures_of(comparisons: Sequence[Comparison]) -> Figures:
    isolated = [comparison for comparison in comparisons if not comparison.is_page]
    pages = [comparison for comparison in comparisons if comparison.is_page]
    return _isolated_figures(isolated) | _page_figures(pages)


def _isolated_figures(drawings: Sequence[Comparison]) -> Figures:
    hits: defaultdict[str | Absent, list[bool]] = defaultdict(list)
    for outcome in outcomes_of(drawings):
        hits[outcome.labels[0]].append(outcome.is_right)
    rejections = hits.pop(Absent.NOTHING, [])
    return _means(
        {
            "accuracy": (hit for class_hits in hits.values() for hit in class_hits),
            "class_mean_accuracy": map(fmean, hits.values()),
            "none_rejected": rejections,
        }
    )


def _page_figures(pages: Sequence[Comparison]) -> Figures:
    wanted = [outcome.is_right for outcome in outcomes_of(pages) if isinstance(outcome.true, Mark)]
    found = [outcome.is_right for outcome in outcomes_of(pages) if isinstance(outcome.found, Mark)]
    return _means(
        {
            "recall": wanted,
            "precision": found or wanted,  # finding none of what was there scores zero
            "strokes": (is_right for page in pages for _, is_right in page.strokes.elements()),
            "pages": (not page.mistakes for page in pages),
            "text_as_symbol": (taken for page in pages for taken in page.text_as_symbol),
            "links": (is_right for page in pages for is_right in page.links),
        }
    )


def _means(samples: Mapping[str, Iterable[float]]) -> Figures:
    listed = {name: list(values) for name, values in samples.items()}
    return {name: round(fmean(values), DIGITS) for name, values in listed.items() if values}
