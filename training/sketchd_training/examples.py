"""Labelled ink, checked and divided into folds for cross-validation."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from numpy.random import Generator

from sketchd.errors import TrainingError
from sketchd.ink.drawing import NO_SYMBOL, TEXT, Drawing, TrueSymbol
from sketchd_training.shapeless import has_no_shape

FOLDS = 4
MIN_EXAMPLES = 3  # a class; each fold's models must see some of it

_NOT_CLASSES = (NO_SYMBOL, TEXT)


@dataclass(frozen=True, eq=False)
class Examples:
    labels: tuple[str, ...]  # those that have a shape
    shapeless: tuple[str, ...]
    folds: list[list[Drawing]]  # isolated drawings and labelled pages
    by_writer: bool  # whether no writer is in two folds


def symbols_in(drawing: Drawing) -> list[Drawing]:
    """The drawing's symbols, each as an isolated drawing."""
    if drawing.symbols is None:
        return [drawing]
    return [
        replace(
            drawing, strokes=[drawing.strokes[i] for i in symbol.strokes], word=symbol.label, symbols=None
        )
        for symbol in drawing.symbols
    ]


def gather(drawings: Iterable[Drawing], rng: Generator, shapeless: Collection[str] | None = None) -> Examples:
    """`shapeless` names the labels, other than handwriting, that have no shape; or they are worked out."""
    kept = [page for drawing in drawings if drawing.strokes for page in _untangled(_tidied(drawing))]
    counts = _count_labels(kept)
    _check_spellings(kept)
    _check_several(counts)
    _check_enough(counts)
    named = _find_shapeless(kept) if shapeless is None else set(shapeless) - {NO_SYMBOL, TEXT}
    if unknown := named - counts.keys():
        raise TrainingError(f"--shapeless names {min(unknown)!r}, but no ink has that label")
    labels = tuple(sorted(counts.keys() - named))
    _check_several(labels)
    if any(symbol.word == TEXT for drawing in kept for symbol in symbols_in(drawing)):
        named.add(TEXT)

    by_writer = split_by_writer(kept, FOLDS)
    if by_writer and not _crowded_labels(by_writer, counts):
        return Examples(labels, tuple(sorted(named)), by_writer, by_writer=True)
    by_drawing = _split_by_drawing(kept, counts, rng)
    if crowded := _crowded_labels(by_drawing, counts):
        raise TrainingError(f"{crowded[0]!r} is on too few pages to fit on some and test on others; add more")
    return Examples(labels, tuple(sorted(named)), by_drawing, by_writer=False)


def _count_labels(drawings: Iterable[Drawing]) -> Counter[str]:
    words = (str(symbol.word) for drawing in drawings for symbol in symbols_in(drawing))
    return Counter(word for word in words if word not in _NOT_CLASSES)


def _find_shapeless(drawings: Sequence[Drawing]) -> set[str]:
    """A label that is ever drawn alone is taken to have a shape."""
    by_label: dict[str, list[Drawing]] = {}
    for symbol in (symbol for page in drawings if page.symbols for symbol in symbols_in(page)):
        by_label.setdefault(str(symbol.word), []).append(symbol)
    only_on_pages = by_label.keys() - {drawing.word for drawing in drawings} - {*_NOT_CLASSES}
    return {label for label in only_on_pages if has_no_shape(by_label[label])}


def _tidied(drawing: Drawing) -> Drawing:
    """With each symbol's strokes in order."""
    if drawing.symbols is not None:
        symbols = [
            TrueSymbol(symbol.label, tuple(sorted(set(symbol.strokes))))
            for symbol in drawing.symbols
            if symbol.strokes
        ]
        drawing = replace(drawing, word=None, symbols=symbols)
    elif not drawing.word:
        raise TrainingError(
            f'{drawing.origin}: it has no label; give it a "word" or "symbols", '
            "or use `sketchd convert --label`"
        )
    for symbol in symbols_in(drawing):
        if symbol.word not in _NOT_CLASSES:
            symbol.check_can_be_one_symbol()
    return drawing


def _untangled(page: Drawing) -> list[Drawing]:
    """A stroke can be read as only one thing, so symbols that share one each get a page of their own."""
    uses = Counter(stroke for symbol in page.symbols or () for stroke in symbol.strokes)
    sharing = [symbol for symbol in page.symbols or () if any(uses[stroke] > 1 for stroke in symbol.strokes)]
    if not sharing:
        return [page]

    def part(strokes: Iterable[int], symbols: Iterable[TrueSymbol]) -> Drawing:
        place = {stroke: index for index, stroke in enumerate(sorted(strokes))}
        moved = [TrueSymbol(each.label, tuple(place[stroke] for stroke in each.strokes)) for each in symbols]
        return replace(page, strokes=[page.strokes[stroke] for stroke in place], symbols=moved)

    rest = set(range(len(page.strokes))).difference(*(symbol.strokes for symbol in sharing))
    others = part(rest, (symbol for symbol in page.symbols or () if symbol.strokes[0] in rest))
    return [part(symbol.strokes, [symbol]) for symbol in sharing] + [others] * bool(rest)


def _check_spellings(drawings: Iterable[Drawing]) -> None:
    first_seen = {reserved: (reserved, "a reserved label") for reserved in _NOT_CLASSES}
    for symbol in (symbol for drawing in drawings for symbol in symbols_in(drawing)):
        label = str(symbol.word)
        other, place = first_seen.setdefault(label.strip().casefold(), (label, f"as in {symbol.origin}"))
        if other != label:
            raise TrainingError(
                f"{symbol.origin}: the labels {other!r} and {label!r} differ only in case or spaces; "
                f"write {other!r} ({place}), or give this one another name"
            )


def _check_several(labels: Collection[str]) -> None:
    if len(labels) < 2:
        found = f"only {min(labels)!r}" if labels else "none"
        raise TrainingError(f"training needs two labels or more that have a shape, and found {found}")


def _check_enough(counts: Counter[str]) -> None:
    scarce = [f"{label!r} has {count}" for label, count in sorted(counts.items()) if count < MIN_EXAMPLES]
    if scarce:
        others = f", and {len(scarce) - 5:,} more labels have too few" if len(scarce) > 5 else ""
        raise TrainingError(
            f"each label needs {MIN_EXAMPLES} examples, and ten work well, "
            f"but {', '.join(scarce[:5])}{others}"
        )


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
        (drawings[index], _count_labels([drawings[index]])) for index in rng.permutation(len(drawings))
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
        label for fold in folds for label, held in _count_labels(fold).items() if held > 0.8 * counts[label]
    ]
