"""The result of an evaluation, and its summaries."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property

from sketchd_training.evaluation.classes import ClassScore, Confusions, count_confusions, score_classes
from sketchd_training.evaluation.comparison import Comparison, Outcome, outcomes_of
from sketchd_training.evaluation.figures import MEANINGS, Figures, figures_of

_NAMED_LABELS = 10  # in one line of the summary


@dataclass(frozen=True, slots=True)
class WriterScore:
    writer: str | None
    drawings: int
    figures: Figures


@dataclass(frozen=True, eq=False)
class Evaluation:
    comparisons: Sequence[Comparison]
    unknown_labels: frozenset[str] = frozenset()  # in the truth, but not in the model that read it

    @cached_property
    def figures(self) -> Figures:
        return figures_of(self.comparisons)

    @cached_property
    def outcomes(self) -> list[Outcome]:
        return list(outcomes_of(self.comparisons))

    @cached_property
    def confusions(self) -> Confusions:
        return count_confusions(self.outcomes)

    @cached_property
    def classes(self) -> list[ClassScore]:
        return score_classes(self.confusions)

    @cached_property
    def writers(self) -> list[WriterScore]:
        written: defaultdict[str | None, list[Comparison]] = defaultdict(list)
        for comparison in self.comparisons:
            written[comparison.drawing.writer].append(comparison)
        return [
            WriterScore(writer, len(written[writer]), figures_of(written[writer]))
            for writer in sorted(written, key=lambda writer: (writer is None, writer))
        ]

    @property
    def extent(self) -> str:
        """How much ink was scored, in words."""
        pages = sum(comparison.is_page for comparison in self.comparisons)
        counts = {"isolated drawing": len(self.comparisons) - pages, "page": pages}
        return " and ".join(f"{count:,} {noun}{'s' * (count > 1)}" for noun, count in counts.items() if count)

    def as_json(self) -> dict[str, object]:
        return {
            **self.figures,
            "drawings": len(self.comparisons),
            "unknown_labels": sorted(self.unknown_labels),
            "classes": [asdict(score) for score in self.classes],
            "writers": [{"writer": w.writer, "drawings": w.drawings, **w.figures} for w in self.writers],
        }

    def summary(self) -> Iterator[str]:
        yield f"Scored {self.extent}."
        for name, share in self.figures.items():
            yield f"{name:<20}{share:>8.2%}  {MEANINGS[name]}"
        if unknown := sorted(self.unknown_labels):
            more = f" and {len(unknown) - _NAMED_LABELS:,} more" if len(unknown) > _NAMED_LABELS else ""
            named = ", ".join(map(repr, unknown[:_NAMED_LABELS]))
            yield f"Counted as missed, since the model has no such label: {named}{more}."

    def summary_by_writer(self) -> Iterator[str]:
        for score in self.writers:
            name = "No writer" if score.writer is None else f"Writer {score.writer!r}"
            yield f"{name}: " + ", ".join(f"{figure} {share:.2%}" for figure, share in score.figures.items())
