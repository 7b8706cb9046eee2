"""`--text-model`, for every command that reads handwriting."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sketchd.cli.extras import needing

if TYPE_CHECKING:
    from sketchd.text.model import TextModel

TextModelOption = Annotated[
    Path | None,
    typer.Option(
        metavar="FOLDER", help="What reads handwriting. By default, what `model fetch-text` fetched."
    ),
]


def chosen_text_model(folder: Path | None) -> "TextModel | None":
    """The one that the option names, or else the fetched one, or None if there is neither."""
    from sketchd.text.folder import fetched_folder

    if folder is None and not fetched_folder().exists():
        return None
    with needing("text"):
        from sketchd.text.model import TextModel

        return TextModel(folder or fetched_folder())
