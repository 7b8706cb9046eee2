"""What a user may say about how pens are read."""

from typing import Annotated, Literal

import msgspec

_Positive = Annotated[float, msgspec.Meta(ge=1e-2, le=1e6)]


class PenOptions(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Pairs are along the device's own X and Y, before any rotation."""

    size_mm: tuple[_Positive, _Positive] | None = None  # for a device that reports no size, or nonsense
    units_per_mm: tuple[_Positive, _Positive] | None = None  # the same for raw events, which have no bounds
    rotation: Literal[0, 90, 180, 270] = 0  # turns the ink clockwise, in degrees
    mirror: bool = False  # swaps left and right, after the rotation
    contact: Literal["touch", "pressure"] = "touch"
    grab: bool = False  # takes the pen away from the desktop


class PenSettings(PenOptions, frozen=True):
    """Options for every pen, except those that have their own under their id."""

    by_id: dict[str, PenOptions] = {}

    def for_pen(self, pen_id: str) -> PenOptions:
        """Plain options, which compare equal whatever changes for other pens."""
        if pen_id in self.by_id:
            return self.by_id[pen_id]
        return PenOptions(**{name: getattr(self, name) for name in PenOptions.__struct_fields__})
