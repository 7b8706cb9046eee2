"""Make numbers that are nearly equal the same, while none strays further than it may."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple


class Leeway(NamedTuple):
    value: float
    least: float
    most: float
    reach: float  # how far off another may be, and yet be taken for the same


@dataclass(eq=False, slots=True)
class _Group:
    members: list[int]
    total: float
    least: float
    most: float
    reach: float

    @property
    def value(self) -> float:
        return min(max(self.total / len(self.members), self.least), self.most)


def agree(leeways: Sequence[Leeway], pairs: Iterable[tuple[int, int]] = ()) -> list[float]:
    """The new values. The `pairs` of indices are tried first, however far apart, and then neighbours."""
    groups = [_Group([index], *leeway) for index, leeway in enumerate(leeways)]

    def gap(pair: tuple[int, int]) -> float:
        return abs(groups[pair[0]].value - groups[pair[1]].value)

    for first, second in sorted(pairs, key=gap):
        _merge(groups, groups[first], groups[second])
    in_order = sorted(dict.fromkeys(groups), key=lambda group: group.value)
    for first, second in sorted(pairwise(group.members[0] for group in in_order), key=gap):
        if gap((first, second)) <= min(groups[first].reach, groups[second].reach):
            _merge(groups, groups[first], groups[second])
    return [group.value for group in groups]


def _merge(groups: list[_Group], one: _Group, other: _Group) -> None:
    """If there is a value that all their members may take."""
    least, most = max(one.least, other.least), min(one.most, other.most)
    if one is other or least > most:
        return
    small, large = sorted((one, other), key=lambda group: len(group.members))
    large.members += small.members
    large.total += small.total
    large.least, large.most, large.reach = least, most, min(one.reach, other.reach)
    for member in small.members:
        groups[member] = large
