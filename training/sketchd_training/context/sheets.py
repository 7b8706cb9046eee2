"""Lay many pages on one sheet. No page sees another, so each core lays some, and their tables are joined."""

from itertools import pairwise
from pathlib import Path

import numpy as np

from sketchd.features.arrays import Floats, Indices, slices
from sketchd.features.box_index import BLOCK
from sketchd.features.neighbourhoods import Neighbourhoods
from sketchd.features.sheet import Sheet
from sketchd.features.units import Units
from sketchd.model.context import Writing
from sketchd.model.onnx_part import OnnxPart
from sketchd_training.workers import in_parallel

WRITING_NETWORK = Path(__file__).with_name("writing.onnx")  # `bundled/writing.py` rebuilds it

_BATCH = 128
_TASK_UNITS = 2000  # at least


def lay_pages(
    units: Units, times_ms: Floats, page_starts: Indices, writing: Writing, network: bytes
) -> tuple[Sheet, Floats]:
    """A sheet that is for reading only, and what the writing network makes of each unit.

    A unit's number is one more than its index, and the last start is the end.
    """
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
            writing,
            network,
        )
        for first, end in pairwise(cuts)
    )
    sheets, log_odds = zip(*in_parallel(_lay, calls), strict=True)
    return Sheet.joined(sheets), np.concatenate(log_odds)


def _lay(
    units: Units, times_ms: Floats, page_starts: Indices, writing: Writing, network: bytes
) -> tuple[Sheet, Floats]:
    sheet = Sheet()
    neighbourhoods, parts = Neighbourhoods(sheet), {writing.name: OnnxPart(network)}
    for start, stop in pairwise(page_starts.tolist()):
        sheet.new_page()
        rows, times = np.asarray(units.rows[start:stop]), times_ms[start:stop]
        for batch in slices(len(rows), _BATCH):
            neighbourhoods.find(sheet.add(Units(rows[batch]), times[batch]))
    numbers = np.arange(len(sheet)) + 1
    log_odds = [
        writing.estimate(neighbourhoods, numbers[batch], parts) for batch in slices(len(sheet), _BATCH)
    ]
    return sheet, np.concatenate(log_odds)
