"""Lay many pages on one sheet. No page sees another, so each core lays some, and their tables are joined."""

from itertools import pairwise

import numpy as np

from sketchd.features.arrays import Floats, Indices, slices
from sketchd.features.box_index import BLOCK
from sketchd.features.sheet import Sheet
from sketchd.features.units import Units
from sketchd_training.workers import in_parallel

_BATCH = 512
_TASK_UNITS = 2000  # at least


def sheet_of_pages(units: Units, times_ms: Floats, page_starts: Indices) -> Sheet:
    """For reading only. A unit's number is one more than its index, and the last start is the end."""
    cuts = [0]
    for start in page_starts[:-1].tolist():
        if start % BLOCK == 0 and start >= cuts[-1] + _TASK_UNITS:  # so that the index keeps its blocks
            cuts.append(start)
    cuts.append(int(page_starts[-1]))
    calls = (
        (
            Units(units.rows[first:end]),
            times_ms[first:end],
            page_starts[(first <= page_starts) & (page_starts <= end)] - first,
        )
        for first, end in pairwise(cuts)
    )
    return Sheet.joined(list(in_parallel(_lay, calls)))


def _lay(units: Units, times_ms: Floats, page_starts: Indices) -> Sheet:
    sheet = Sheet()
    for start, stop in pairwise(page_starts.tolist()):
        sheet.new_page()
        rows, times = np.asarray(units.rows[start:stop]), times_ms[start:stop]
        for batch in slices(len(rows), _BATCH):
            sheet.add(Units(rows[batch]), times[batch])
    return sheet
