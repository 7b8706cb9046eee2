"""The names and kinds of value that messages and requests share."""

from typing import Annotated, Literal

from msgspec import Meta

from sketchd.protocol.limits import (
    MAX_LABEL_CHARACTERS,
    MAX_NAME_CHARACTERS,
    MAX_PAGE_VOCABULARIES,
    MAX_TEXT_CHARACTERS,
)

VERSION = 1

DEFAULT_PAGE = "default"
DEFAULT_VOCABULARY = "default"
DEFAULT_MODEL = "default"  # the name of a model that was installed without one
BUNDLED = "bundled"  # the name of the model that comes with sketchd, which nothing else may take
NAME_PATTERN = rf"\A[a-z0-9][a-z0-9_-]{{0,{MAX_NAME_CHARACTERS - 1}}}\Z"  # so a name is never a path
PEN_PAGE_PREFIX = "pen:"
UNNUMBERED_TOPICS = "pen.", "gesture."  # these have no `seq`, so a client need not subscribe to them
CONNECTORS = frozenset({"arrow", "line", "arc", "curve", "polyline"})  # these have a source and a target
SURE_TEXT = 0.8  # the `text_confidence` from which exports type a transcript in place of its ink

Mode = Literal["diagram", "gesture"]
State = Literal["provisional", "settled", "committed"]
PageName = Annotated[str, Meta(min_length=1, max_length=512)]
Ref = Annotated[str, Meta(max_length=256)] | int
SettleMs = Annotated[float, Meta(ge=0, le=86_400_000)]
ClearMs = Annotated[float, Meta(gt=0, le=86_400_000)]
Confidence = Annotated[float, Meta(ge=0, le=1)]
Labels = Annotated[tuple[str, ...], Meta(max_length=10_000)]
Label = Annotated[str, Meta(min_length=1, max_length=MAX_LABEL_CHARACTERS)]
Text = Annotated[str, Meta(max_length=MAX_TEXT_CHARACTERS)]
ModelName = Annotated[str, Meta(pattern=NAME_PATTERN)]
VocabularyName = Annotated[str, Meta(pattern=rf"(?!{BUNDLED}\Z){NAME_PATTERN}")]
VocabularyNames = Annotated[tuple[VocabularyName, ...], Meta(max_length=MAX_PAGE_VOCABULARIES)]
Id = Annotated[int, Meta(ge=0, lt=2**53)]
SomeIds = Annotated[list[int], Meta(min_length=1)]
LessonState = Literal["waiting", "done", "stopped"]
Rejection = Literal["tap", "unrecognised", "text", "leftover_ink", "several_symbols", "ink_lost"]
ExportFormat = Literal["drawio", "excalidraw", "mermaid", "svg", "dot"]
Matrix = tuple[float, float, float, float, float, float]  # as in SVG: x' = ax + cy + e, y' = bx + dy + f
Point = tuple[float, float]
