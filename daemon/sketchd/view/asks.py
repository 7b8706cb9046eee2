"""What a browser tab may ask: a few of the daemon's requests, on the pages that it is shown, and our own."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from sketchd.protocol import ModelName
from sketchd.view.board import WaitingStroke
from sketchd.view.downloads import Format
from sketchd.view.mirror import BOARD_PAGE

_PageNumber = Annotated[int, Meta(ge=1)]


class Ticketed(Struct, kw_only=True):
    ticket: int | None = None  # the reply repeats it


class _Ask(Ticketed, tag_field="ask", forbid_unknown_fields=True): ...


class OfDaemon(_Ask, tag="daemon"):
    op: Literal[
        "pen_down",
        "flush",
        "erase",
        "move",
        "undo",
        "redo",
        "clear",
        "correct",
        "transcribe",
        "settings",
        "teach",
        "examples",
        "forget",
    ]
    page: str = BOARD_PAGE
    keys: dict[str, Any] = {}


class Draw(_Ask, tag="draw"):
    stroke: WaitingStroke


class UseVocabularies(_Ask, tag="use_vocabularies"):
    names: list[str]


class Download(_Ask, tag="download"):
    page: str
    format: Format
    tidy: bool = True


class ListBoards(_Ask, tag="boards"): ...


class DeleteBoard(_Ask, tag="delete_board"):
    name: str


class NewBoard(_Ask, tag="new_board"): ...


class RereadBoard(_Ask, tag="reread_board"): ...


class OpenBoard(_Ask, tag="open_board"):
    name: str


class OpenFile(_Ask, tag="open_file"):
    name: str
    data: bytes
    pages: tuple[_PageNumber, _PageNumber] | None = None  # the first and last, if there are several


class GetTally(_Ask, tag="tally", kw_only=True):
    """The other asks about the collection are answered with a tally too."""

    writer: str
    with_shapes: bool = True
    unfolded: list[str] = []


class Collect(GetTally, tag="collect"):
    label: str
    ink: list[list[list[float]]]


class Remove(GetTally, tag="remove"):
    example: str | None = None
    label: str | None = None


class PutBack(GetTally, tag="put_back"): ...


class Train(_Ask, tag="train"):
    with_shapes: bool


class StopTraining(_Ask, tag="stop_training"): ...


class ListModels(_Ask, tag="models"): ...


class UseModel(_Ask, tag="use_model"):
    name: ModelName | None = None  # None is the one that was in use before


Editing = OfDaemon | Draw | UseVocabularies
Replacing = NewBoard | RereadBoard | OpenBoard | OpenFile
Collecting = GetTally | Collect | Remove | PutBack
Modelling = Train | StopTraining | ListModels | UseModel
Ask = Editing | Download | ListBoards | DeleteBoard | Replacing | Collecting | Modelling
