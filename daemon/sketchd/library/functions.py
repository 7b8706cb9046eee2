"""Recognising finished ink, and the models and files that go with it."""

import warnings
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from sketchd.errors import ModelError, TeachingWarning
from sketchd.ink.drawing import Drawing
from sketchd.library.arguments import checked
from sketchd.library.ink import InkLike, as_drawing
from sketchd.model import folder
from sketchd.model.examples import Example
from sketchd.model.scoring import Model
from sketchd.model.teaching import check_example, check_room
from sketchd.page.advice import teaching_warnings
from sketchd.page.whole import read_isolated, read_page
from sketchd.pen.files import read_drawings
from sketchd.protocol import Symbol
from sketchd.text.folder import chosen_folder
from sketchd.text.transcript import Transcript

if TYPE_CHECKING:
    from sketchd.text.model import TextModel

ModelLike = Model | str | PathLike[str] | None  # a model, its folder, or None for the bundled one


def load_model(path: str | PathLike[str] | None = None) -> Model:
    """A model folder with the examples taught to it, or the bundled model. Threads may share a model."""
    return _bundled_model() if path is None else folder.load_model(Path(path))


def load_text_model(path: str | PathLike[str] | None = None) -> "TextModel":
    """The model that reads handwriting, from a folder or else the fetched one. It needs the `text` extra."""
    from sketchd.text.model import TextModel

    return TextModel(chosen_folder(None if path is None else Path(path)))


def read(path: str | PathLike[str]) -> Iterator[Drawing]:
    """The drawings in an ink file, a pen recording or a folder of them, one at a time."""
    return read_drawings(Path(path))


def recognize(
    strokes: InkLike, model: ModelLike = None, *, snap: bool = True, text_model: "TextModel | None" = None
) -> list[Symbol]:
    """The symbols on a finished page, in the order of drawing. They name strokes by their index."""
    drawing = as_drawing(strokes)
    symbols = read_page(as_model(model), drawing, snap=snap)
    return (
        symbols
        if text_model is None
        else _checked_text_model(text_model).transcribe(symbols, drawing.strokes)
    )


def transcribe(strokes: InkLike, text_model: "TextModel") -> Transcript | None:
    """What all the strokes say, taken as one block of handwriting, or None if no character is seen."""
    drawing = as_drawing(strokes)
    drawing.check_can_be_one_symbol()
    return _checked_text_model(text_model).read([stroke.xy for stroke in drawing.strokes])


def classify(strokes: InkLike, model: ModelLike = None, *, snap: bool = True) -> Symbol | None:
    """The one symbol that all the strokes make together, or None if they make none."""
    [found] = read_isolated(as_model(model), [as_drawing(strokes)], snap=snap)
    return next(iter(found), None)


def teach(label: str, strokes: InkLike, model: ModelLike = None) -> Model:
    """A new model that also knows this example. `model` is unchanged, and nothing is written to disk."""
    return with_example(as_model(model), label, strokes)


def with_example(model: Model, label: str, strokes: InkLike) -> Model:
    """Its warnings name the line that called its caller, which is the app's."""
    example = replace(as_drawing(strokes), word=checked(label, str, "the label"), symbols=None)
    check_example(example, model)
    check_room(len(model.taught.known) + 1)
    for warning in teaching_warnings(example, model):
        warnings.warn(warning, TeachingWarning, stacklevel=3)
    return replace(model, taught=model.taught.plus([Example(Path(), example)], model.manifest.recipe.units))


def as_model(model: ModelLike) -> Model:
    return model if isinstance(model, Model) else load_model(model)


def _checked_text_model(text_model: object) -> "TextModel":
    from sketchd.text.model import TextModel

    if not isinstance(text_model, TextModel):
        raise ModelError(
            f"a text model comes from `load_text_model`, but this is a {type(text_model).__name__}"
        )
    return text_model


@cache
def _bundled_model() -> Model:
    return folder.load_model(folder.BUNDLED_MODEL)
