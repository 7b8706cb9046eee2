"""The networks that read each unit among its neighbours. They return their estimates, and store nothing."""

import msgspec
import numpy as np

from sketchd.features.arrays import Floats, Indices, limited
from sketchd.features.context import Context
from sketchd.features.neighbourhoods import Neighbourhoods
from sketchd.features.sheet import NO_UNIT, PARTNERS, Sheet
from sketchd.features.unit_blocks import PAIR_BLOCKS, UNIT_BLOCKS, pair_rows, unit_rows
from sketchd.model.step import Parts, check_blocks, predict

# Log odds are limited and rounded, so that most stop changing before all of a unit's neighbours are drawn.
MOST_WRITING_LOG_ODDS = 7
# A line beside a circle may be "10", but with so little ink people more often mean shapes than the
# synthetic pages do. This shift in the log odds fades as the neighbours become more. It needs a closed
# outline in sight, or a short word on a blank page would become shapes too.
_WITH_LITTLE_INK, _FEW_NEIGHBOURS = np.array([-3.5, 3.5]), 10


class Writing(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Tells handwriting from drawing. It knows no labels, so every model carries a copy of the same one."""

    name: str  # of its part

    def estimate(self, neighbourhoods: Neighbourhoods, units: Indices, parts: Parts) -> Floats:
        """Rows for `Context.writing`."""
        rows, counts, outlines = neighbourhoods.see(units)
        log_odds = predict(parts, self.name, rows)
        for row, (count, closed) in enumerate(zip(counts.tolist(), outlines.tolist(), strict=True)):
            if closed == count + 1:
                # A few circles alone could be noughts, but people who draw nothing else mean circles.
                log_odds[row] = -MOST_WRITING_LOG_ODDS, MOST_WRITING_LOG_ODDS
            elif closed and count < _FEW_NEIGHBOURS:
                log_odds[row] += (1 - count / _FEW_NEIGHBOURS) * _WITH_LITTLE_INK
        return limited(np.rint(log_odds), MOST_WRITING_LOG_ODDS)


class Affinities(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: str  # of its part
    blocks: tuple[str, ...]

    def __post_init__(self) -> None:
        check_blocks(self.blocks, PAIR_BLOCKS)

    def estimate(self, sheet: Sheet, units: Indices, parts: Parts) -> Floats:
        """Rows for `Context.affinities`."""
        rows = pair_rows(sheet, units, self.blocks).reshape(len(units) * PARTNERS, -1)
        together = predict(parts, self.name, rows)[:, 1:]  # the first outcome is "apart"
        is_there = sheet.partners.take(units, axis=0) != NO_UNIT
        chances: Floats = together.reshape(len(units), PARTNERS, -1) * is_there[:, :, None]
        return chances


class Roles(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: str  # of its part
    blocks: tuple[str, ...]

    def __post_init__(self) -> None:
        check_blocks(self.blocks, UNIT_BLOCKS)

    def estimate(self, context: Context, units: Indices, parts: Parts) -> Floats:
        """Rows for `Context.roles`."""
        return predict(parts, self.name, unit_rows(context, units, self.blocks))


class ContextNetworks(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The roles are estimated last, from the estimates of the others."""

    affinities: Affinities
    roles: Roles
    writing: Writing | None = None
    least_role: float = 0.0  # a group is scored only if some unit has this chance of being in a symbol
