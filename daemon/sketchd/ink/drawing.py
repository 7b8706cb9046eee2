"""Ink in memory. y points down, time is in milliseconds and units of length are arbitrary."""

import struct
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import msgspec
import numpy as np
from numpy.typing import NDArray

from sketchd.errors import InkError

MAX_STROKE_POINTS = 100_000  # three minutes of the fastest pens without lifting
MAX_SYMBOL_STROKES = 500  # in a drawing that is taken as one symbol
MAX_DRAWING_STROKES = 100_000  # in a file: ten times what a page of the daemon holds
MAX_DRAWING_POINTS = 5_000_000  # for formats in which no line limit bounds a drawing
MAX_COORDINATE = 1e12  # float64 still resolves a thousandth of a unit here
MAX_TIME = 1e19

NO_SYMBOL = "none"
TEXT = "text"

Channels = Sequence[Sequence[float] | NDArray[np.float64]]


@dataclass(frozen=True, slots=True, eq=False)
class Stroke:
    """The pen's path from down to up: one point or more, which may repeat. Time may run backwards."""

    xy: NDArray[np.float64]  # (points, 2)
    t_ms: NDArray[np.float64] | None = None  # (points,)

    @classmethod
    def from_channels(cls, channels: Channels) -> Self:
        """Check and build a stroke from [xs, ys] or [xs, ys, ts]."""
        _count_points(channels)
        values = np.array(channels, dtype=np.float64)
        xy, t_ms = values[:2].T.copy(), values[2].copy() if len(values) == 3 else None
        _check_range(xy, t_ms)
        return cls(xy, t_ms)

    @classmethod
    def from_points(cls, points: Sequence[Sequence[float]]) -> Self:
        """Check and build a stroke from [[x, y], ...] or [[x, y, t], ...]."""
        if set(map(len, points)) not in ({2}, {3}):
            raise InkError("a stroke has one point or more, all [x, y] or all [x, y, t]")
        return cls.from_channels(list(zip(*points, strict=True)))

    def flipped(self) -> "Stroke":
        """Top for bottom."""
        return Stroke(self.xy * (1, -1) + 0.0, self.t_ms)  # adding zero turns -0.0 into 0.0

    def transformed(self, matrix: Sequence[float]) -> "Stroke":
        """By SVG's `matrix(a, b, c, d, e, f)`."""
        a, b, c, d, e, f = matrix
        with np.errstate(all="ignore"):  # the check below reports an overflow
            xy = self.xy @ np.array(((a, b), (c, d)), np.float64) + (e, f)
        _check_range(xy, None)
        return Stroke(xy, self.t_ms)

    def channels(self) -> list[list[float]]:
        """The inverse of `from_channels`."""
        channels: list[list[float]] = self.xy.T.tolist()
        return channels if self.t_ms is None else [*channels, self.t_ms.tolist()]

    def points(self) -> list[list[float]]:
        """The inverse of `from_points`."""
        values = self.xy if self.t_ms is None else np.concatenate((self.xy, self.t_ms[:, None]), axis=1)
        points: list[list[float]] = values.tolist()
        return points


def strokes_from_channels(drawing: Sequence[Sequence[list[float]]]) -> list[Stroke]:
    """As `Stroke.from_channels` on each, but quicker: the strokes are views of arrays checked once."""
    check_stroke_count(len(drawing))
    xs: list[float] = []
    ys: list[float] = []
    ts: list[float] = []
    spans = []
    try:
        for channels in drawing:
            count, is_timed = _count_points(channels), len(channels) == 3
            spans.append((len(xs), len(ts) if is_timed else None, count))
            xs += channels[0]
            ys += channels[1]
            ts += channels[2] if is_timed else ()
        # struct converts a list of floats more quickly than NumPy does.
        values = np.frombuffer(struct.pack(f"{2 * len(xs) + len(ts)}d", *xs, *ys, *ts))
        xy, t_ms = values[: 2 * len(xs)].reshape(2, -1).T.copy(), values[2 * len(xs) :].copy()
        if not np.abs(values).max(initial=0) <= MAX_COORDINATE:
            _check_range(xy, t_ms if ts else None)
    except InkError:
        _name_bad_stroke(drawing)
        raise
    return [Stroke(xy[at : at + n], None if t is None else t_ms[t : t + n]) for at, t, n in spans]


def check_count(count: int, limit: int, things: str) -> None:
    if count > limit:
        raise InkError(f"a drawing has at most {limit:,} {things}")


def check_stroke_count(count: int) -> None:
    check_count(count, MAX_DRAWING_STROKES, "strokes")


def check_point_count(count: int) -> None:
    """For a reader that can count a stroke's points before it spends memory on them."""
    if count > MAX_STROKE_POINTS:
        raise InkError(f"a stroke has at most {MAX_STROKE_POINTS:,} points")


def _name_bad_stroke(drawing: Sequence[Channels]) -> None:
    for index, channels in enumerate(drawing):
        try:
            Stroke.from_channels(channels)
        except InkError as error:
            raise InkError(f"stroke {index}: {error}") from None


def _count_points(channels: Channels) -> int:
    if len(channels) not in (2, 3):
        raise InkError(f"a stroke is [xs, ys] or [xs, ys, ts], but this has {len(channels)} lists")
    count = len(channels[0])
    if not count == len(channels[1]) == len(channels[-1]):
        raise InkError(f"a stroke's lists differ in length: {[len(channel) for channel in channels]}")
    if not 0 < count <= MAX_STROKE_POINTS:
        raise InkError(f"a stroke has 1 to {MAX_STROKE_POINTS:,} points, but this has {count:,}")
    return count


def _check_range(xy: NDArray[np.float64], t_ms: NDArray[np.float64] | None) -> None:
    if not np.abs(xy).max() <= MAX_COORDINATE:  # written so that NaN fails too
        raise InkError(f"a coordinate is not a number between -{MAX_COORDINATE:g} and {MAX_COORDINATE:g}")
    if t_ms is not None and not np.abs(t_ms).max() <= MAX_TIME:
        raise InkError(f"a time is not a number between -{MAX_TIME:g} and {MAX_TIME:g}")


class TrueSymbol(msgspec.Struct, frozen=True, omit_defaults=True):
    """A symbol on a labelled page. `source` and `target` name the `id` of other symbols."""

    label: str
    strokes: tuple[int, ...]
    id: int | str | None = None
    source: int | str | None = None
    target: int | str | None = None


@dataclass(frozen=True, slots=True)
class Style:
    """How a stroke from a note app looks on white paper."""

    colour: str  # always "#rrggbb", in lower case
    width: float  # in the drawing's units, and above zero; the mean, if pressure varies it


@dataclass(frozen=True, slots=True, eq=False)
class Drawing:
    """One symbol (with a `word`), a labelled page (with `symbols`) or unlabelled ink."""

    strokes: Sequence[Stroke]
    word: str | None = None
    writer: str | None = None
    symbols: Sequence[TrueSymbol] | None = None
    origin: str = "a drawing"  # its file and line, for messages
    is_in_mm: bool = False  # as a pen's ink is
    styles: Sequence[Style] | None = None  # one for each stroke, if the file has them
    # What else the page held, counted by a noun whose plural adds an s, such as "image".
    left_out: Mapping[str, int] = field(default_factory=dict)

    def isolated(self) -> list[Self]:
        """Each of its symbols as a drawing of its own."""
        if self.symbols is None:
            return [self]
        return [
            replace(
                self,
                strokes=[self.strokes[i] for i in symbol.strokes],
                styles=self.styles and [self.styles[i] for i in symbol.strokes],
                word=symbol.label,
                symbols=None,
            )
            for symbol in self.symbols
        ]

    def check_can_be_one_symbol(self) -> None:
        if len(self.strokes) > MAX_SYMBOL_STROKES:
            raise InkError(
                f"{self.origin}: one symbol has at most {MAX_SYMBOL_STROKES} strokes, "
                f"but this has {len(self.strokes):,}"
            )
