"""What the daemon publishes."""

from dataclasses import dataclass
from typing import Any, ClassVar

import msgspec
from msgspec import Struct

from sketchd.protocol.symbols import Symbol
from sketchd.protocol.values import DEFAULT_VOCABULARY, VERSION, LessonState, Ref, State


class PageSymbol(Symbol, frozen=True, kw_only=True):
    """A symbol on a page, in a snapshot and in the message that put it there."""

    state: State
    gesture: bool | None = None  # true if a pause in gesture mode committed it
    pen: bool | None = None  # true if it is committed, and a device drew all of it, uncorrected

    @property
    def topic(self) -> str:
        return f"symbol.{self.state}"


class SymbolWithdrawn(Struct, frozen=True):
    topic: ClassVar[str] = "symbol.withdrawn"
    id: int


class PageStroke(Struct, frozen=True, omit_defaults=True):
    """A stroke on a page, in a snapshot and in the message that put it there."""

    topic: ClassVar[str] = "stroke.added"
    id: int
    points: list[list[float]]
    ref: Ref | None = None
    no_symbol: bool | None = None  # true if it was corrected to `none`


class StrokeErased(Struct, frozen=True):
    topic: ClassVar[str] = "stroke.erased"
    id: int


class PageUpdated(Struct, frozen=True):
    """All that follows from adding or erasing `stroke` has been sent."""

    topic: ClassVar[str] = "page.updated"
    stroke: int


class PageCleared(Struct, frozen=True):
    topic: ClassVar[str] = "page.cleared"


class PageTrimmed(Struct, frozen=True):
    """The page forgot these ids. Nobody erased them, and the symbols were not wrong."""

    topic: ClassVar[str] = "page.trimmed"
    strokes: list[int]
    symbols: list[int]


class PageLoaded(Struct, frozen=True):
    """These are on the page now, but were not just drawn."""

    topic: ClassVar[str] = "page.loaded"
    strokes: list[PageStroke]
    symbols: list[PageSymbol]


class GestureRejected(Struct, frozen=True):
    """A pause in gesture mode committed nothing."""

    topic: ClassVar[str] = "gesture.rejected"
    reason: str  # a `Rejection`, or one that a later version adds
    strokes: list[int]


class PenPosition(Struct, frozen=True):
    x: float
    y: float
    t: float


class PenLanded(PenPosition, frozen=True):
    topic: ClassVar[str] = "pen.down"


class PenTravelled(PenPosition, frozen=True):
    topic: ClassVar[str] = "pen.moved"


class PenLifted(Struct, frozen=True):
    topic: ClassVar[str] = "pen.up"
    t: float
    cancelled: bool  # no stroke follows


class ModelStatus(Struct, frozen=True):
    id: str
    path: str
    labels: tuple[str, ...]
    shapeless: tuple[str, ...] = ()  # those of the labels that are read stroke by stroke
    name: str | None = None  # if it is an installed one


class DeviceStatus(Struct, frozen=True):
    id: str
    name: str
    path: str
    page: str
    size_mm: tuple[float, float] | None


class Problem(Struct, frozen=True):
    device: str
    code: str
    message: str


class Counters(Struct):
    strokes: int = 0
    requests: int = 0
    refused: int = 0
    drops: int = 0  # times that the kernel threw pen events away
    reloads: int = 0


class Lesson(Struct, frozen=True):
    """Teaching from the pen, while it goes on and afterwards."""

    label: str
    count: int
    examples: tuple[int, ...] = ()
    state: LessonState = "waiting"
    error: str | None = None
    vocabulary: str = DEFAULT_VOCABULARY
    warnings: tuple[str, ...] = ()  # of all its examples so far, each once


class Status(Struct, frozen=True):
    topic: ClassVar[str] = "status"
    version: str
    model: ModelStatus
    devices: list[DeviceStatus]
    problems: list[Problem]
    pages: list[str]
    counters: Counters
    taught: dict[str, int] = {}  # how many examples each label has, on a page with default settings
    lesson: Lesson | None = None
    vocabularies: dict[str, dict[str, int]] = {}  # the same for each vocabulary that has any


class UnknownEvent(Struct, frozen=True):
    """What a client makes of a topic from a later version."""

    topic: str


LiveEvent = PenLanded | PenTravelled | PenLifted
PageEvent = (
    PageSymbol
    | SymbolWithdrawn
    | PageStroke
    | StrokeErased
    | PageUpdated
    | PageCleared
    | PageTrimmed
    | PageLoaded
    | GestureRejected
)
Event = LiveEvent | PageEvent | Status | UnknownEvent


@dataclass(frozen=True, slots=True)
class Message:
    """An event with its envelope. On the wire the keys of both are in one object."""

    event: Event
    run: str
    page: str | None  # None for `status`
    seq: int | None  # None for `UNNUMBERED_TOPICS`

    @property
    def topic(self) -> str:
        return self.event.topic

    def as_dict(self) -> dict[str, Any]:
        return flatten(self.event, v=VERSION, run=self.run, page=self.page, seq=self.seq)


def flatten(body: Struct, **envelope: object) -> dict[str, Any]:
    """The keys of both, less those that have no value."""
    keys = envelope | msgspec.structs.asdict(body)
    return {key: value for key, value in keys.items() if value is not None}
