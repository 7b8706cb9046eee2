"""Requests, and the replies that are more than one key."""

from typing import Annotated

from msgspec import UNSET, Meta, Struct, UnsetType

from sketchd.protocol.events import PageStroke, PageSymbol
from sketchd.protocol.values import (
    DEFAULT_PAGE,
    DEFAULT_VOCABULARY,
    ClearMs,
    Confidence,
    ExportFormat,
    Id,
    Label,
    Labels,
    Matrix,
    Mode,
    ModelName,
    PageName,
    Ref,
    SettleMs,
    SomeIds,
    State,
    Text,
    VocabularyName,
    VocabularyNames,
)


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
    scratch_out: bool = False  # whether a scribble erases the ink under it


class Snapshot(Struct, frozen=True):
    """A page after every message up to `seq`."""

    run: str
    seq: int
    strokes: list[PageStroke]
    symbols: list[PageSymbol]


class SavedStroke(Struct, frozen=True, omit_defaults=True):
    points: list[list[float]]
    ref: Ref | None = None
    id: Id | None = None  # None is its place in the list
    no_symbol: bool | None = None


class SavedSymbol(PageSymbol, frozen=True, kw_only=True):
    state: State = "settled"


class HistoryDepth(Struct, frozen=True):
    """How many edits can be undone, and how many redone."""

    undo: int = 0
    redo: int = 0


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
    scratch_out: bool | UnsetType = UNSET


class Classify(_Request, frozen=True, tag="classify"):
    ink: list[list[list[float]]]


class Erase(_Request, frozen=True, tag="erase"):
    strokes: list[int] | None = None
    symbols: list[int] | None = None


class Move(_Request, frozen=True, tag="move"):
    strokes: list[int]
    matrix: Matrix


class Transcribe(_Request, frozen=True, tag="transcribe"):
    symbol: int
    text: Text
    confidence: Confidence | None = None  # a reader's. Without one, the text was typed


class Export(_Request, frozen=True, tag="export"):
    format: ExportFormat
    tidy: bool = True


class Load(_Request, frozen=True, tag="load"):
    """`strokes` and `symbols` may be a snapshot's, as they are."""

    strokes: list[SavedStroke]
    symbols: list[SavedSymbol] | None = None
    append: bool = False
    reread: bool = False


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
    examples: SomeIds | None = None


class Forget(_VocabularyRequest, frozen=True, tag="forget"):
    label: Label | None = None
    examples: SomeIds | None = None


class HoldSettling(_Request, frozen=True, tag="pen_down"): ...


class Flush(_Request, frozen=True, tag="flush"): ...


class Commit(_Request, frozen=True, tag="commit"): ...


class Undo(_Request, frozen=True, tag="undo"): ...


class Redo(_Request, frozen=True, tag="redo"): ...


class Clear(_Request, frozen=True, tag="clear"):
    undoable: bool = False  # not by default, since the ink may be a signature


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
    | Move
    | Transcribe
    | Export
    | Load
    | HoldSettling
    | Flush
    | Commit
    | Undo
    | Redo
    | Clear
    | Close
    | GetSnapshot
    | GetSettings
    | GetStatus
    | Reload
    | TeachingRequest
)
