"""`--text-model`, for every command that reads handwriting."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sketchd.cli.extras import needing
from sketchd.errors import SketchdError

if TYPE_CHECKING:
    from sketchd.text.model import TextModel

TextModelOption = Annotated[
    str | None,
    typer.Option(
        metavar="FOLDER|none",
        help="The model that reads handwriting. By default, the one from `model fetch-text`, if it is there.",
    ),
]


def chosen_text_model(option: str | None) -> "TextModel | None":
    """The one that the option names, or else the fetched one. A command that asked for none works without."""
    from sketchd.text.folder import fetched_folder

    if option is not None:
        return None if option == "none" else required_text_model(Path(option))
    try:
        return required_text_model(None) if fetched_folder().exists() else None
    except SketchdError as error:
        print(f"sketchd: handwriting is not read: {error}", file=sys.stderr)
        return None


def required_text_model(folder: Path | None) -> "TextModel":
    from sketchd.text.folder import chosen_folder

    with needing("text"):
        from sketchd.text.model import TextModel

        return TextModel(chosen_folder(folder))
