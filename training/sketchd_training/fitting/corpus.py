"""The rows that training fits on: true symbols and wrong groupings, each in a fold."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.random import Generator

from sketchd.features.arrays import Floats, Indices, Mask
from sketchd.features.context import Proposal
from sketchd.features.groups import Groups, batches
from sketchd.features.pieces import UnitKind
from sketchd.features.units import Units
from sketchd.ink.drawing import MAX_SYMBOL_STROKES
from sketchd_training.practice.truth import Truth

WRONG = -1
MAX_STROKES = 24  # in a symbol on a page
_MAX_UNITS = {"strokes": MAX_STROKES, "primitives": 2 * MAX_STROKES}
_MAX_WRONG = 120_000
_MAX_STRAY = 10_000


@dataclass(frozen=True, eq=False)
class Corpus:
    """Each row is a group of units."""

    units: Units
    members: Indices  # one row's after another
    sizes: Indices
    targets: Indices  # a label's index, or WRONG
    folds: Indices
    is_original: Mask  # a symbol just as the user gave it
    is_stray: Mask  # the whole of something that is no symbol
    writers: list[str | None]  # of the original rows

    def __len__(self) -> int:
        return len(self.sizes)

    def groups(self, rows: Indices) -> Groups:
        return next(self._groups(rows, [slice(None)]))

    def size_bounds(self) -> tuple[tuple[int, int], ...]:
        """The least and most units in each class's examples."""
        by_class = (self.sizes[self.targets == target] for target in range(self.targets.max() + 1))
        return tuple((int(sizes.min()), int(sizes.max())) for sizes in by_class)

    def in_batches(self, rows: Indices) -> Iterator[tuple[Indices, Groups]]:
        parts = list(batches(self.sizes[rows]))
        return zip((rows[part] for part in parts), self._groups(rows, parts), strict=True)

    def _groups(self, rows: Indices, parts: Sequence[slice]) -> Iterator[Groups]:
        row_ends = self.sizes.cumsum()
        for part in parts:
            sizes = self.sizes[rows[part]]
            ends = sizes.cumsum()
            places = np.arange(ends[-1]) + (row_ends[rows[part]] - ends).repeat(sizes)
            yield Groups(self.units, self.members[places], sizes)


@dataclass(frozen=True, eq=False)
class Proposed:
    """The rows of a corpus that were proposed on a page."""

    rows: Indices
    proposals: list[Proposal]
    weights: Floats  # how many like it each stands for


def longest_symbol(truth: Truth, labels: Sequence[str], kind: UnitKind) -> int:
    """The most units to try as one symbol: one more than any class commonly has."""
    sizes: dict[str, list[int]] = {}
    for item in truth.items:
        if item.is_original:
            sizes.setdefault(item.label, []).append(len(item.units))
    common = max(int(np.quantile(sizes[label], 0.99, method="higher")) for label in labels)
    return min(common + 1, _MAX_UNITS[kind])


def build_corpus(
    truth: Truth, labels: Sequence[str], proposals: Sequence[Proposal], rng: Generator
) -> tuple[Corpus, Proposed]:
    """With no proposals there are only true symbols. In a proposal, units count from 1."""
    index_of = {label: index for index, label in enumerate(labels)}
    symbols = [item for item in truth.items if item.label in index_of]
    others = [
        item for item in truth.items if item.label not in index_of and len(item.units) <= MAX_SYMBOL_STROKES
    ]
    strays = [others[index] for index in rng.permutation(len(others))[: _MAX_STRAY if proposals else 0]]
    row_of = {tuple(unit + 1 for unit in item.units): row for row, item in enumerate(symbols + strays)}

    is_true = np.array(
        [row_of.get(proposal.units, len(symbols)) < len(symbols) for proposal in proposals], bool
    )
    chance = np.ones(len(proposals))
    chance[~is_true] = _chances(np.array([proposal.log_prior for proposal in proposals])[~is_true])
    is_given = truth.of_units([item.is_on_own_page for item in truth.items], False)
    chance[is_given[[proposal.units[-1] - 1 for proposal in proposals]]] = 1
    kept = np.flatnonzero(rng.random(len(chance)) < chance)
    chosen = [proposals[index] for index in kept.tolist()]
    rows = np.array([row_of.setdefault(proposal.units, len(row_of)) for proposal in chosen], np.intp)

    members = np.fromiter(chain.from_iterable(row_of), np.intp) - 1
    sizes = np.array([len(units) for units in row_of])
    starts, rest = sizes.cumsum() - sizes, (0, len(sizes) - len(symbols))
    is_stray = np.zeros(len(sizes), bool)
    is_stray[len(symbols) : len(symbols) + len(strays)] = True
    corpus = Corpus(
        truth.units,
        members,
        sizes,
        targets=np.pad([index_of[item.label] for item in symbols], rest, constant_values=WRONG),
        folds=truth.folds[members[starts]],
        is_original=np.pad([item.is_original for item in symbols], rest),
        is_stray=is_stray,
        writers=[item.writer for item in symbols if item.is_original],
    )
    return corpus, Proposed(rows, chosen, 1 / chance[kept])


def _chances(log_priors: Floats) -> Floats:
    """Of keeping each wrong proposal. The likelier it seemed, the more there is to learn from it."""
    worth = np.exp(0.3 * log_priors)
    chances: Floats = np.minimum(worth * _MAX_WRONG / (worth.sum() + 1e-9), 1)
    return chances
