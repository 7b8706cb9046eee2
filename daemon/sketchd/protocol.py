"""What travels between the daemon and its clients. docs/protocol.md tells the same in prose."""

from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from sketchd.errors import SketchdError

VERSION = 1

MAX_REQUEST_BYTES = 1 << 20  # parsing holds the GIL, which the thread that reads pens is waiting for
MAX_REQUEST_POINTS = 20_000  # in one stroke: 37 s of the fastest pens without lifting
MAX_REQUEST_STROKES = 500  # to load or erase at once, since every other page waits meanwhile
MAX_PAGE_STROKES = 10_000  # a crowded flowchart has 300
MAX_PAGE_POINTS = 1_000_000
MAX_PEN_PAGE_STROKES = 2_000  # lower, since a pen's page fills up by itself and then stays full
MAX_PEN_PAGE_POINTS = 200_000
MAX_PAGES = 64
MAX_LABEL_CHARACTERS = 256  # of one that is taught
MAX_NAME_CHARACTERS = 64  # of a model or a vocabulary
MAX_PAGE_VOCABULARIES = 16
MAX_UNREAD_BYTES = 16 << 20  # of replies to one client, past which it may not ask for another large one
SUBSCRIBER_BACKLOG = 5_000  # messages kept for a subscriber that is not reading
MIN_PEN_SYMBOL_MM = 2.0  # the diagonal below which a pen's ink is a tap, and no symbol

DEFAULT_PAGE = "default"
DEFAULT_VOCABULARY = "default"
DEFAULT_MODEL = "default"  # the name of a model that was installed without one
BUNDLED = "bundled"  # the name of the model that comes with sketchd, which nothing else may take
NAME_PATTERN = rf"\A[a-z0-9][a-z0-9_-]{{0,{MAX_NAME_CHARACTERS - 1}}}\Z"  # so a name is never a path
PEN_PAGE_PREFIX = "pen:"
UNNUMBERED_TOPICS = "pen.", "gesture."  # these have no `seq`, so a client need not subscribe to them
CONNECTORS = frozenset({"arrow", "line", "arc", "curve", "polyline"})  # these have a source and a target

Mode = Literal["diagram", "gesture"]
State = Literal["provisional", "settled", "committed"]
PageName = Annotated[str, Meta(min_length=1, max_length=512)]
Ref = Annotated[str, Meta(max_length=256)] | int
SettleMs = Annotated[float, Meta(ge=0, le=86_400_000)]
ClearMs = Annotated[float, Meta(gt=0, le=86_400_000)]
Confidence = Annotated[float, Meta(ge=0, le=1)]
Labels = Annotated[tuple[str, ...], Meta(max_length=10_000)]
Label = Annotated[str, Meta(min_length=1, max_length=MAX_LABEL_CHARACTERS)]
ModelName = Annotated[str, Meta(pattern=NAME_PATTERN)]
VocabularyName = Annotated[str, Meta(pattern=rf"(?!{BUNDLED}\Z){NAME_PATTERN}")]
VocabularyNames = Annotated[tuple[VocabularyName, ...], Meta(max_length=MAX_PAGE_VOCABULARIES)]
SomeIds = Annotated[list[int], Meta(min_length=1)]
LessonState = Literal["waiting", "done", "stopped"]
Rejection = Literal["tap", "unrecognised", "text", "leftover_ink", "several_symbols", "ink_lost"]
Point = tuple[float, float]


class Alternative(msgspec.Struct, frozen=True):
    label: str
    confidence: float


class Geometry(msgspec.Struct, frozen=True, omit_defaults=True):
    """A symbol's clean outline, in the page's coordinates. docs/shapes.md gives the keys of each kind."""

    kind: str
    path: str  # SVG path data
    vertices: tuple[Point, ...] | None = None
    centre: Point | None = None
    axes: tuple[float, float] | None = None  # half the width and half the height, before turning
    angle: float | None = None  # degrees, clockwise on the page
    tail: Point | None = None
    head: Point | None = None
    cap: float | None = None  # half the height of a cylinder's lid
    heads: int | None = None  # of an arrow: 1, or 2 if there is one at its tail too
    dashed: bool | None = None


class Symbol(msgspec.Struct, frozen=True, omit_defaults=True):
    """A recognised symbol. `parts` is set if it holds only part of some stroke."""

    id: int
    label: str
    confidence: float
    strokes: tuple[int, ...]
    bbox: tuple[float, float, float, float]  # xmin, ymin, xmax, ymax
    alternatives: tuple[Alternative, ...]
    parts: tuple[tuple[int, int, int], ...] | None = None  # stroke, first point, last point
    geometry: Geometry | None = None
    source: int | None = None  # the ids of the symbols at a connector's tail and head
    target: int | None = None
    parent: int | None = None  # of the shape that text is in, or the connector that it labels
    corrected: bool | None = None  # true if a request gave it this label

    @property
    def links(self) -> dict[str, int]:
        """Those of the three that it has."""
        links = {"source": self.source, "target": self.target, "parent": self.parent}
        return {role: named for role, named in links.items() if named is not None}


# Events: what the daemon publishes.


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


# Requests, and the replies that are more than one key.


class PageSettings(Struct, frozen=True, forbid_unknown_fields=True):
    mode: Mode = "diagram"
    settle_ms: SettleMs = 700
    labels: Labels | None = None  # None allows every label
    min_confidence: Confidence = 0
    snap: bool = True
    clear_ms: ClearMs | None = None  # None leaves an idle page as it is
    sequences: bool = False  # whether one drawing may be several gestures
    model: ModelName | None = None  # None is the one that the daemon is set to use
    vocabularies: VocabularyNames = (DEFAULT_VOCABULARY,)


class Snapshot(Struct, frozen=True):
    """A page after every message up to `seq`."""

    run: str
    seq: int
    strokes: list[PageStroke]
    symbols: list[PageSymbol]


class SavedStroke(Struct, frozen=True, omit_defaults=True):
    points: list[list[float]]
    ref: Ref | None = None
    id: int | None = None


class SavedSymbol(Struct, frozen=True):
    strokes: tuple[int, ...]
    state: State = "settled"
    label: str | None = None
    corrected: bool | None = None


class Example(Struct, frozen=True, omit_defaults=True):
    id: int
    label: str
    ink: list[list[list[float]]] | None = None  # each stroke's points


class _Request(Struct, frozen=True, kw_only=True, tag_field="op", forbid_unknown_fields=True):
    page: PageName = DEFAULT_PAGE


class _VocabularyRequest(_Request, frozen=True, kw_only=True):
    vocabulary: VocabularyName = DEFAULT_VOCABULARY


class AddStroke(_Request, frozen=True, tag="stroke"):
    points: list[list[float]]
    ref: Ref | None = None


class Configure(_Request, frozen=True, tag="configure"):
    mode: Mode | UnsetType = UNSET
    settle_ms: SettleMs | UnsetType = UNSET
    labels: Labels | UnsetType | None = UNSET
    min_confidence: Confidence | UnsetType = UNSET
    snap: bool | UnsetType = UNSET
    clear_ms: ClearMs | UnsetType | None = UNSET
    sequences: bool | UnsetType = UNSET
    model: ModelName | UnsetType | None = UNSET
    vocabularies: VocabularyNames | UnsetType = UNSET


class Classify(_Request, frozen=True, tag="classify"):
    ink: list[list[list[float]]]


class Erase(_Request, frozen=True, tag="erase"):
    strokes: list[int]


class Load(_Request, frozen=True, tag="load"):
    """`strokes` and `symbols` may be a snapshot's, as they are."""

    strokes: list[SavedStroke]
    symbols: tuple[SavedSymbol, ...] = ()
    append: bool = False


class Teach(_VocabularyRequest, frozen=True, tag="teach"):
    label: Label
    ink: Annotated[list[list[list[float]]], Meta(min_length=1)] | None = None
    strokes: SomeIds | None = None


class Correct(_Request, frozen=True, tag="correct"):
    label: Label
    symbol: int | None = None
    strokes: SomeIds | None = None
    teach: bool = False  # not by default, since it writes the ink to disk
    vocabulary: VocabularyName | None = None  # None is the page's first


class TeachFromPen(_VocabularyRequest, frozen=True, tag="teach_pen"):
    label: Label
    count: Annotated[int, Meta(ge=0, le=100)] = 3  # 0 stops a lesson
    pause_ms: Annotated[float, Meta(ge=0, le=30_000)] | None = None


class ListExamples(_VocabularyRequest, frozen=True, tag="examples"):
    label: Label | None = None


class Forget(_VocabularyRequest, frozen=True, tag="forget"):
    label: Label | None = None
    examples: SomeIds | None = None


class HoldSettling(_Request, frozen=True, tag="pen_down"): ...


class Flush(_Request, frozen=True, tag="flush"): ...


class Commit(_Request, frozen=True, tag="commit"): ...


class Undo(_Request, frozen=True, tag="undo"): ...


class Clear(_Request, frozen=True, tag="clear"): ...


class Close(_Request, frozen=True, tag="close"): ...


class GetSnapshot(_Request, frozen=True, tag="snapshot"): ...


class GetSettings(_Request, frozen=True, tag="settings"): ...


class GetStatus(_Request, frozen=True, tag="status"): ...


class Reload(_Request, frozen=True, tag="reload"): ...


TeachingRequest = Teach | Correct | TeachFromPen | ListExamples | Forget
Request = (
    AddStroke
    | Classify
    | Configure
    | Erase
    | Load
    | HoldSettling
    | Flush
    | Commit
    | Undo
    | Clear
    | Close
    | GetSnapshot
    | GetSettings
    | GetStatus
    | Reload
    | TeachingRequest
)

ErrorCode = Literal[
    "bad_request",
    "bad_stroke",
    "too_large",
    "page_full",
    "too_many_pages",
    "unknown_op",
    "unknown_label",
    "unknown_stroke",
    "unknown_symbol",
    "unknown_example",
    "unknown_model",
    "committed",
    "too_many_examples",
    "label_in_use",
    "busy",
    "unread_replies",
    "storage_failed",
    "reload_failed",
]


class RefusedError(SketchdError):
    """A request or an edit was refused. Programs should test `code`, and show the message."""

    def __init__(self, code: ErrorCode, message: str) -> None:
        super().__init__(message)
        self.code = code


def require_one(**keys: object) -> None:
    """Of two ways to say the same thing."""
    if sum(value is not None for value in keys.values()) != 1:
        raise RefusedError("bad_request", f"give {' or '.join(keys)}, but not both")
