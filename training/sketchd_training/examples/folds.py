"""Divide drawings into folds for cross-validation."""

from collections import Counter
from collections.abc import Sequence

from numpy.random import Generator

from sketchd.errors import TrainingError
from sketchd.ink.drawing import Drawing
from sketchd_training.examples.labels import count_labels

FOLDS = 4


def into_folds(drawings: Sequence[Drawing], rng: Generator) -> tuple[list[list[Drawing]], bool]:
    """The folds, and whether they are of whole writers, as they are if each label can then be tested."""
    counts = count_labels(drawings)
    by_writer = split_by_writer(drawings, FOLDS)
    if by_writer and not _crowded_labels(by_writer, counts):
        return by_writer, True
    by_drawing = _split_by_drawing(drawings, counts, rng)
    if crowded := _crowded_labels(by_drawing, counts):
        raise TrainingError(f"{crowded[0]!r} is on too few pages to fit on some and test on others; add more")
    return by_drawing, False


def split_by_writer(drawings: Sequence[Drawing], most_folds: int) -> list[list[Drawing]]:
    """Whole writers, in folds of nearly equal size; or nothing, if too few are known."""
    written: dict[str | None, list[Drawing]] = {}
    for drawing in drawings:
        written.setdefault(drawing.writer, []).append(drawing)
    if len(written.keys() - {None}) < 2:
        return []
    folds: list[list[Drawing]] = [[] for _ in range(min(most_folds, len(written)))]
    for theirs in sorted(written.values(), key=len, reverse=True):
        min(folds, key=len).extend(theirs)
    return folds


def _split_by_drawing(
    drawings: Sequence[Drawing], counts: Counter[str], rng: Generator
) -> list[list[Drawing]]:
    """Each drawing goes to the fold that has the least share of its labels, those with rare labels first."""
    labelled = [
        (drawings[index], count_labels([drawings[index]])) for index in rng.permutation(len(drawings))
    ]
    labelled.sort(key=lambda pair: min((counts[label] / own for label, own in pair[1].items()), default=0))
    folds: list[tuple[list[Drawing], Counter[str]]] = [([], Counter()) for _ in range(FOLDS)]
    for drawing, own in labelled:
        loads = [
            (sum((held[label] / counts[label]) ** 2 for label in own), len(fold)) for fold, held in folds
        ]
        fold, held = folds[loads.index(min(loads))]
        fold.append(drawing)
        held.update(own)
    return [fold for fold, _ in folds if fold]


def _crowded_labels(folds: Sequence[Sequence[Drawing]], counts: Counter[str]) -> list[str]:
    """Those of which, with some fold left out, too few examples would remain."""
    return [
        label for fold in folds for label, held in count_labels(fold).items() if held > 0.8 * counts[label]
    ]
