"""Set a drawing's reading against its truth. Every figure, table and picture is made from the result."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum

from sketchd.ink.drawing import NO_SYMBOL, TEXT, Drawing, TrueSymbol
from sketchd.protocol import Symbol

SCORED_BY_STROKE = frozenset({TEXT, "wire"})  # people disagree on where one of these ends and the next begins

Renaming = Mapping[str, str]
SymbolId = int | str | None


class Absent(Enum):
    """Why a symbol has no counterpart on the other side. Not a string, so that no label can pass for one."""

    NOTHING = "no symbol"
    MISGROUPED = "wrong strokes"

    def __str__(self) -> str:
        return self.value


@dataclass(frozen=True, slots=True)
class Mark:
    """A symbol, true or found, under the label by which it is scored."""

    label: str
    strokes: frozenset[int]
    id: SymbolId = None
    ends: tuple[SymbolId, SymbolId] = (None, None)  # the ids of its source and target
    confidence: float = 1.0
    parts: tuple[tuple[int, int, int], ...] | None = None


@dataclass(frozen=True, slots=True)
class Outcome:
    """A true symbol and the one found on the same strokes; either may be absent."""

    true: Mark | Absent
    found: Mark | Absent

    @property
    def labels(self) -> tuple[str | Absent, str | Absent]:
        return _label(self.true), _label(self.found)

    @property
    def is_right(self) -> bool:
        return _label(self.true) == _label(self.found)


@dataclass(frozen=True, slots=True, eq=False)
class Comparison:
    """An isolated drawing has one outcome. Only a page has strokes and links to count."""

    drawing: Drawing
    outcomes: Sequence[Outcome]
    strokes: Counter[tuple[str, bool]] = field(default_factory=Counter)  # by true label and whether right
    text_as_symbol: Sequence[bool] = ()  # for each stroke of handwriting
    links: Sequence[bool] = ()

    @property
    def is_page(self) -> bool:
        return self.drawing.symbols is not None

    @property
    def mistakes(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if not outcome.is_right]


def compare(drawing: Drawing, reading: Sequence[Symbol], rename: Renaming | None = None) -> Comparison:
    """`drawing` is labelled. Unless it is a page, `reading` holds one symbol at most."""
    rename = rename or {}
    found = _marks(reading, rename)
    if drawing.symbols is not None:
        wanted = (symbol for symbol in drawing.symbols if symbol.label != NO_SYMBOL)
        return _compare_page(drawing, _marks(wanted, rename), found)
    true = _marks([TrueSymbol(str(drawing.word), tuple(range(len(drawing.strokes))))], rename)
    return Comparison(drawing, [Outcome(_sole_symbol(true), _sole_symbol(found))])


def outcomes_of(comparisons: Iterable[Comparison]) -> Iterator[Outcome]:
    return (outcome for comparison in comparisons for outcome in comparison.outcomes)


def _label(side: Mark | Absent) -> str | Absent:
    return side.label if isinstance(side, Mark) else side


def _marks(symbols: Iterable[TrueSymbol | Symbol], rename: Renaming) -> list[Mark]:
    """The truth names whole strokes, so symbols with one label on parts of the same strokes count once."""
    marks = {}
    for symbol in symbols:
        label, strokes = rename.get(symbol.label, symbol.label), frozenset(symbol.strokes)
        recognised = (symbol.confidence, symbol.parts) if isinstance(symbol, Symbol) else ()
        marks[label, strokes] = Mark(label, strokes, symbol.id, (symbol.source, symbol.target), *recognised)
    return list(marks.values())


def _sole_symbol(marks: Sequence[Mark]) -> Mark | Absent:
    return next((mark for mark in marks if mark.label not in (NO_SYMBOL, TEXT)), Absent.NOTHING)


def _compare_page(drawing: Drawing, true: Sequence[Mark], found: Sequence[Mark]) -> Comparison:
    read_as: defaultdict[int, set[str]] = defaultdict(set)
    for mark in found:
        for stroke in mark.strokes:
            read_as[stroke].add(mark.label)
    strokes = [(mark.label, read_as[stroke]) for mark in true for stroke in mark.strokes]
    grouped = ([mark for mark in side if mark.label not in SCORED_BY_STROKE] for side in (true, found))
    return Comparison(
        drawing,
        outcomes=list(_pair(*grouped)),
        strokes=Counter((label, read == {label}) for label, read in strokes),
        text_as_symbol=[bool(read - SCORED_BY_STROKE) for label, read in strokes if label == TEXT],
        links=list(_links(true, found)),
    )


def _pair(true: Sequence[Mark], found: Sequence[Mark]) -> Iterator[Outcome]:
    """Each mark is in exactly one outcome. Among marks on the same strokes, equal labels pair first."""
    unpaired: defaultdict[frozenset[int], dict[str, Mark]] = defaultdict(dict)
    for mark in found:
        unpaired[mark.strokes][mark.label] = mark
    twins = [unpaired[mark.strokes].pop(mark.label, None) for mark in true]
    true_ink, found_ink = ({stroke for mark in side for stroke in mark.strokes} for side in (true, found))
    for mark, twin in zip(true, twins, strict=True):
        if twin is None and unpaired[mark.strokes]:
            _, twin = unpaired[mark.strokes].popitem()
        yield Outcome(mark, twin or _why_absent(mark, found_ink))
    for marks in unpaired.values():
        yield from (Outcome(_why_absent(mark, true_ink), mark) for mark in marks.values())


def _why_absent(mark: Mark, other_ink: set[int]) -> Absent:
    return Absent.NOTHING if mark.strokes.isdisjoint(other_ink) else Absent.MISGROUPED


def _links(true: Sequence[Mark], found: Sequence[Mark]) -> Iterator[bool]:
    """For each rightly found link, whether both ends name a symbol with most of the true end's strokes."""
    true_ink, found_ink = _ink_by_id(true), _ink_by_id(found)
    found_ends = {(mark.label, mark.strokes): mark.ends for mark in found}
    for mark in true:
        ends = found_ends.get((mark.label, mark.strokes))
        if ends and all(end in true_ink for end in mark.ends):
            yield all(
                2 * len(true_ink[wanted] & found_ink.get(named, frozenset())) > len(true_ink[wanted])
                for wanted, named in zip(mark.ends, ends, strict=True)
            )


def _ink_by_id(marks: Sequence[Mark]) -> dict[SymbolId, frozenset[int]]:
    return {mark.id: mark.strokes for mark in marks if mark.id is not None}
