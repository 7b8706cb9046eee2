"""Labelled ink, checked and divided into folds for cross-validation."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from numpy.random import Generator

from sketchd.errors import TrainingError
from sketchd.ink.drawing import NO_SYMBOL, TEXT, Drawing, TrueSymbol

FOLDS = 4
MIN_EXAMPLES = 3  # a class; each fold's models must see some of it

_NOT_CLASSES = (NO_SYMBOL, TEXT)


@dataclass(frozen=True, eq=False)
class Examples:
    labels: tuple[str, ...]
    folds: list[list[Drawing]]  # isolated drawings, whose `word` is a label or None, and labelled pages
    by_writer: bool  # whether no writer is in two folds


def symbols_in(drawing: Drawing) -> list[Drawing]:
    """The drawing's symbols, each as an isolated drawing."""
    if drawing.symbols is None:
        return [] if drawing.word is None else [drawing]
    return [
        replace(
            drawing, strokes=[drawing.strokes[i] for i in symbol.strokes], word=symbol.label, symbols=None
        )
        for symbol in drawing.symbols
    ]


def gather(drawings: Iterable[Drawing], rng: Generator) -> Examples:
    kept = [_tidied(drawing) for drawing in drawings if drawing.strokes]
    counts = Counter(str(symbol.word) for drawing in kept for symbol in symbols_in(drawing))
    _check(counts)
    by_writer = split_by_writer(kept, FOLDS)
    if by_writer and _each_fold_can_fit(by_writer, counts):
        return Examples(tuple(sorted(counts)), by_writer, by_writer=True)
    by_drawing = _by_drawing(kept, rng)
    if not _each_fold_can_fit(by_drawing, counts):
        raise TrainingError(
            "some label is on too few pages to test on one and fit on another; add pages that have it"
        )
    return Examples(tuple(sorted(counts)), by_drawing, by_writer=False)


def _tidied(drawing: Drawing) -> Drawing:
    """Without the labels that name no class, and with each symbol's strokes in order."""
    if drawing.symbols is not None:
        symbols = [
            TrueSymbol(symbol.label, tuple(sorted(set(symbol.strokes))))
            for symbol in drawing.symbols
            if symbol.label not in _NOT_CLASSES
        ]
        drawing = replace(drawing, word=None, symbols=symbols)
    elif not drawing.word:
        raise TrainingError(f'{drawing.origin}: it has no label; give it a "word" or "symbols"')
    elif drawing.word in _NOT_CLASSES:
        drawing = replace(drawing, word=None)
    for symbol in symbols_in(drawing):
        symbol.check_can_be_one_symbol()
    return drawing


def _check(counts: Counter[str]) -> None:
    if len(counts) < 2:
        found = f"only {next(iter(counts))!r}" if counts else "none"
        raise TrainingError(f"training needs two labels or more, and found {found}")
    spellings: dict[str, str] = {}
    for label in counts:
        if (other := spellings.setdefault(label.strip().casefold(), label)) != label:
            raise TrainingError(
                f"the labels {other!r} and {label!r} differ only in case or spaces; use one of them"
            )
    if scarce := [
        f"{label!r} has {count}" for label, count in sorted(counts.items()) if count < MIN_EXAMPLES
    ]:
        raise TrainingError(
            f"each label needs {MIN_EXAMPLES} examples, and ten work well, but {', '.join(scarce[:5])}"
        )


def split_by_writer(drawings: Sequence[Drawing], most_folds: int) -> list[list[Drawing]]:
    """Whole writers, in folds of nearly equal size; or nothing, if too few are known."""
    written: dict[str | None, list[Drawing]] = {}
    for drawing in drawings:
        written.setdefault(drawing.writer, []).append(drawing)
    if len(written) < 2:
        return []
    folds: list[list[Drawing]] = [[] for _ in range(min(most_folds, len(written)))]
    for theirs in sorted(written.values(), key=len, reverse=True):
        min(folds, key=len).extend(theirs)
    return folds


def _by_drawing(drawings: Sequence[Drawing], rng: Generator) -> list[list[Drawing]]:
    """Each class dealt round the folds, and pages by their rarest label."""
    words = [[str(symbol.word) for symbol in symbols_in(drawing)] for drawing in drawings]
    counts = Counter(word for held in words for word in held)
    order = sorted(
        rng.permutation(len(drawings)), key=lambda i: min(((counts[w], w) for w in words[i]), default=(0, ""))
    )
    return [[drawings[index] for index in order[fold::FOLDS]] for fold in range(min(FOLDS, len(drawings)))]


def _each_fold_can_fit(folds: Sequence[Sequence[Drawing]], counts: Counter[str]) -> bool:
    """Whether, with any one fold left out, every class keeps a fair share of its examples."""
    for fold in folds:
        held = Counter(symbol.word for drawing in fold for symbol in symbols_in(drawing))
        if any(held[label] > 0.8 * count for label, count in counts.items()):
            return False
    return True
