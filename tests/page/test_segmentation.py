from itertools import combinations
from typing import NamedTuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sketchd.page.segmentation import segment


class Run(NamedTuple):
    end: int
    size: int
    log_gain: float

    @property
    def units(self):
        return range(self.end + 1 - self.size, self.end + 1)


def is_reading(runs):
    units = [unit for run in runs for unit in run.units]
    return len(units) == len(set(units)) and all(unit >= 0 for unit in units)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.builds(Run, st.integers(0, 7), st.integers(1, 4), st.floats(-2, 9)), max_size=9))
def test_the_reading_is_the_best_that_brute_force_finds(runs):
    reading = segment([[run for run in runs if run.end == end] for end in range(8)])
    subsets = (subset for size in range(len(runs) + 1) for subset in combinations(runs, size))
    best = max(sum(run.log_gain for run in subset) for subset in subsets if is_reading(subset))
    assert is_reading(reading)
    assert reading == sorted(reading)
    assert sum(run.log_gain for run in reading) == pytest.approx(best)
