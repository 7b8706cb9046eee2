from itertools import combinations
from typing import NamedTuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sketchd.page.reading.segmentation import segment

SPAN = [7, 3, 12, 0, 5, 9, 1, 4]  # units are in no order of their own


class Group(NamedTuple):
    units: tuple
    log_gain: float


def units_at(places):
    return tuple([*SPAN, 99][place] for place in sorted(places))


def is_reading(groups):
    units = [unit for group in groups for unit in group.units]
    return len(units) == len(set(units)) and set(units) <= set(SPAN)


groups = st.builds(Group, st.sets(st.integers(0, 8), min_size=1, max_size=4).map(units_at), st.floats(-2, 9))


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(groups, max_size=9))
def test_the_reading_is_the_best_that_brute_force_finds(groups):
    reading = segment(SPAN, groups)
    subsets = (subset for size in range(len(groups) + 1) for subset in combinations(groups, size))
    best = max(sum(group.log_gain for group in subset) for subset in subsets if is_reading(subset))
    assert is_reading(reading)
    assert reading == sorted(reading, key=lambda group: SPAN.index(group.units[0]))
    assert sum(group.log_gain for group in reading) == pytest.approx(best)


def test_many_symbols_left_open_at_once_are_still_all_read():
    late = [Group((unit, unit + 60), 1.0) for unit in range(60)]
    assert segment(range(120), late) == late
