"""Gather the user's labelled ink into the form that training needs."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from numpy.random import Generator

from sketchd.errors import TrainingError
from sketchd.ink.drawing import TEXT, Drawing, TrueSymbol
from sketchd_training.examples.folds import into_folds
from sketchd_training.examples.labels import (
    NOT_CLASSES,
    check_enough,
    check_several,
    check_spellings,
    count_labels,
)
from sketchd_training.examples.shapeless import has_no_shape

SYNTHETIC = "\0synthetic"  # the writer of ink that training itself makes; no file can name it

_FEW = 500  # drawings


@dataclass(frozen=True, eq=False)
class Examples:
    labels: tuple[str, ...]  # those that have a shape
    shapeless: tuple[str, ...]
    folds: list[list[Drawing]]  # isolated drawings and labelled pages
    by_writer: bool  # whether no writer is in two folds
    synthetic: Sequence[Sequence[Drawing]] = ()  # more for each fold, which needs no varying

    @property
    def are_few(self) -> bool:
        """Whether they are a few isolated drawings, so that training makes up nearly all it practises on."""
        drawings = [drawing for fold in self.folds for drawing in fold]
        return len(drawings) <= _FEW and not (self.synthetic or any(each.symbols for each in drawings))


def gather(
    drawings: Iterable[Drawing],
    rng: Generator,
    shapeless: Collection[str] | None = None,
    added: Collection[str] = (),
) -> Examples:
    """`shapeless` names the labels, other than handwriting, that have no shape; or they are worked out.

    `added` are labels that will get examples from elsewhere.
    """
    kept = [page for drawing in drawings if drawing.strokes for page in _untangled(_tidied(drawing))]
    counts = count_labels(kept)
    check_spellings(kept, added)
    check_several(counts.keys() | added if counts else ())
    check_enough(counts)
    named = _find_shapeless(kept) if shapeless is None else set(shapeless) - {*NOT_CLASSES}
    if unknown := named - counts.keys():
        raise TrainingError(f"--shapeless names {min(unknown)!r}, but no ink has that label")
    named -= set(added)
    labels = tuple(sorted((counts.keys() - named) | {*added}))
    check_several(labels)
    if added or any(symbol.word == TEXT for drawing in kept for symbol in drawing.isolated()):
        named.add(TEXT)
    return Examples(labels, tuple(sorted(named)), *into_folds(kept, rng))


def _find_shapeless(drawings: Sequence[Drawing]) -> set[str]:
    """A label that is ever drawn alone is taken to have a shape."""
    by_label: dict[str, list[Drawing]] = {}
    for symbol in (symbol for page in drawings if page.symbols for symbol in page.isolated()):
        by_label.setdefault(str(symbol.word), []).append(symbol)
    only_on_pages = by_label.keys() - {drawing.word for drawing in drawings} - {*NOT_CLASSES}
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
    for symbol in drawing.isolated():
        if symbol.word not in NOT_CLASSES:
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
