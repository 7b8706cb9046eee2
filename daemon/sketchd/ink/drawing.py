"""Ink in memory. y points down, time is in milliseconds and units of length are arbitrary."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import msgspec
import numpy as np
from numpy.typing import NDArray

from sketchd.errors import InkError

MAX_STROKE_POINTS = 100_000  # three minutes of the fastest pens without lifting
MAX_SYMBOL_STROKES = 500  # in a drawing that is taken as one symbol
MAX_COORDINATE = 1e12  # float64 still resolves a thousandth of a unit here
MAX_TIME = 1e19

NO_SYMBOL = "none"
TEXT = "text"


@dataclass(frozen=True, slots=True, eq=False)
class Stroke:
    """The pen's path from down to up: one point or more, which may repeat. Time may run backwards."""

    xy: NDArray[np.float64]  # (points, 2)
    t_ms: NDArray[np.float64] | None = None  # (points,)

    @classmethod
    def from_channels(cls, channels: Sequence[Sequence[float]]) -> Self:
        """Check and build a stroke from [xs, ys] or [xs, ys, ts]."""
        if len(channels) not in (2, 3):
            raise InkError(f"a stroke is [xs, ys] or [xs, ys, ts], but this has {len(channels)} lists")
        count = len(channels[0])
        if any(len(channel) != count for channel in channels):
            raise InkError(f"a stroke's lists differ in length: {[len(channel) for channel in channels]}")
        if not 0 < count <= MAX_STROKE_POINTS:
            raise InkError(f"a stroke has 1 to {MAX_STROKE_POINTS:,} points, but this has {count:,}")
        values = np.array(channels, dtype=np.float64)
        if not np.abs(values[:2]).max() <= MAX_COORDINATE:  # written so that NaN fails too
            raise InkError(f"a coordinate is not a number between -{MAX_COORDINATE:g} and {MAX_COORDINATE:g}")
        if len(values) == 3 and not np.abs(values[2]).max() <= MAX_TIME:
            raise InkError(f"a time is not a number between -{MAX_TIME:g} and {MAX_TIME:g}")
        return cls(values[:2].T.copy(), values[2].copy() if len(values) == 3 else None)

    @classmethod
    def from_points(cls, points: Sequence[Sequence[float]]) -> Self:
        """Check and build a stroke from [[x, y], ...] or [[x, y, t], ...]."""
        if set(map(len, points)) not in ({2}, {3}):
            raise InkError("a stroke has one point or more, all [x, y] or all [x, y, t]")
        return cls.from_channels(list(zip(*points, strict=True)))

    def channels(self) -> list[list[float]]:
        """The inverse of `from_channels`."""
        channels: list[list[float]] = self.xy.T.tolist()
        return channels if self.t_ms is None else [*channels, self.t_ms.tolist()]

    def points(self) -> list[list[float]]:
        """The inverse of `from_points`."""
        values = self.xy if self.t_ms is None else np.column_stack((self.xy, self.t_ms))
        points: list[list[float]] = values.tolist()
        return points


class TrueSymbol(msgspec.Struct, frozen=True, omit_defaults=True):
    """A symbol on a labelled page. `source` and `target` name the `id` of other symbols."""

    label: str
    strokes: tuple[int, ...]
    id: int | str | None = None
    source: int | str | None = None
    target: int | str | None = None


@dataclass(frozen=True, slots=True, eq=False)
class Drawing:
    """One symbol (with a `word`), a labelled page (with `symbols`) or unlabelled ink."""

    strokes: Sequence[Stroke]
    word: str | None = None
    writer: str | None = None
    symbols: Sequence[TrueSymbol] | None = None
    origin: str = "a drawing"  # its file and line, for messages
    is_in_mm: bool = False  # as a pen's ink is

    def check_can_be_one_symbol(self) -> None:
        if len(self.strokes) > MAX_SYMBOL_STROKES:
            raise InkError(
                f"{self.origin}: one symbol has at most {MAX_SYMBOL_STROKES} strokes, "
                f"but this has {len(self.strokes):,}"
            )
