"""What travels between the daemon and its clients."""

import msgspec


class Alternative(msgspec.Struct, frozen=True):
    label: str
    confidence: float


class Symbol(msgspec.Struct, frozen=True, omit_defaults=True):
    """A recognised symbol. `parts` is set if it holds only part of some stroke."""

    id: int
    label: str
    confidence: float
    strokes: tuple[int, ...]
    bbox: tuple[float, float, float, float]  # xmin, ymin, xmax, ymax
    alternatives: tuple[Alternative, ...]
    parts: tuple[tuple[int, int, int], ...] | None = None  # stroke, first point, last point
