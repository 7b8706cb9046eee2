"""What a device, or the header of a recording, says about itself."""

from dataclasses import dataclass, field

from sketchd.pen.capabilities import Kind, kind_of


@dataclass(frozen=True, slots=True)
class Axis:
    minimum: int = 0
    maximum: int = 0
    fuzz: int = 0
    flat: int = 0
    resolution: int = 0  # units per millimetre, or 0 if unknown
    value: int | None = None  # before the first event

    @property
    def span(self) -> int:
        """0 if the axis has no usable bounds."""
        return max(self.maximum - self.minimum, 0)


@dataclass(slots=True)
class Description:
    """Raw events have no header, so everything may be missing."""

    name: str = ""
    ids: tuple[int, ...] = (0, 0, 0, 0)  # bus, vendor, product, version
    properties: set[int] = field(default_factory=set)
    keys: set[int] = field(default_factory=set)
    axes: dict[int, Axis] = field(default_factory=dict)

    @property
    def kind(self) -> Kind:
        return kind_of(self.keys, self.axes)

    def axis(self, code: int) -> Axis:
        return self.axes.get(code, Axis())
