"""What a model's confidence is worth: its calibration, and the trade between accepting and rejecting."""

from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean

from sketchd_training.evaluation.comparison import Mark, Outcome

_BANDS = 10


@dataclass(frozen=True, slots=True)
class Band:
    """The answers whose confidence lies in one tenth of the scale."""

    answers: int
    confidence: float  # their mean
    share_right: float


@dataclass(frozen=True, slots=True)
class Trade:
    """What is left when answers below `min_confidence` are dropped."""

    min_confidence: float
    right: int
    wrong: int

    @property
    def precision(self) -> float | None:
        return self.right / kept if (kept := self.right + self.wrong) else None


def calibration(outcomes: Iterable[Outcome]) -> list[Band]:
    """The bands that hold an answer, least confident first."""
    bands: list[list[tuple[float, bool]]] = [[] for _ in range(_BANDS)]
    for confidence, is_right in _answers(outcomes):
        bands[min(int(confidence * _BANDS), _BANDS - 1)].append((confidence, is_right))
    return [Band(len(band), *map(fmean, zip(*band, strict=True))) for band in bands if band]


def calibration_error(bands: list[Band]) -> float:
    """The expected calibration error: how far confidence is from the share right, for an average answer."""
    return fmean(
        [abs(band.confidence - band.share_right) for band in bands], [band.answers for band in bands]
    )


def trades(outcomes: Iterable[Outcome], thresholds: Iterable[float]) -> list[Trade]:
    answers = _answers(outcomes)
    results = []
    for threshold in thresholds:
        kept = [is_right for confidence, is_right in answers if confidence >= threshold]
        results.append(Trade(threshold, sum(kept), len(kept) - sum(kept)))
    return results


def _answers(outcomes: Iterable[Outcome]) -> list[tuple[float, bool]]:
    return [
        (outcome.found.confidence, outcome.is_right)
        for outcome in outcomes
        if isinstance(outcome.found, Mark)
    ]
