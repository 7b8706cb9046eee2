"""The networks that read each unit among its neighbours. They return their estimates, and store nothing."""

import msgspec

from sketchd.features.arrays import Floats, Indices
from sketchd.features.context import Context
from sketchd.features.sheet import NO_UNIT, PARTNERS, Sheet
from sketchd.features.unit_blocks import PAIR_BLOCKS, UNIT_BLOCKS, pair_rows, unit_rows
from sketchd.model.step import Parts, check_blocks, predict


class Affinities(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: str  # of its part
    blocks: tuple[str, ...]

    def __post_init__(self) -> None:
        check_blocks(self.blocks, PAIR_BLOCKS)

    def estimate(self, sheet: Sheet, units: Indices, parts: Parts) -> Floats:
        """Rows for `Context.affinities`."""
        rows = pair_rows(sheet, units, self.blocks).reshape(len(units) * PARTNERS, -1)
        together = predict(parts, self.name, rows)[:, 1:]  # the first outcome is "apart"
        chances: Floats = together.reshape(len(units), PARTNERS, -1) * (
            sheet.partners[units, :, None] != NO_UNIT
        )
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
    """Each reads the estimates of those before it."""

    affinities: Affinities
    roles: Roles
