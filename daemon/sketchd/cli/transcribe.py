"""`sketchd transcribe` and `sketchd model fetch-text`"""

import os
from pathlib import Path
from typing import Annotated

import typer

from sketchd.cli import models
from sketchd.cli.extras import needing
from sketchd.cli.service import ControlOption, PublishOption
from sketchd.cli.terminal import show
from sketchd.cli.text_model import required_text_model

commands = typer.Typer()


@commands.command()
def transcribe(
    text_model: Annotated[
        Path | None,
        typer.Option(
            metavar="FOLDER", help="The model to read with. By default, the one from `model fetch-text`."
        ),
    ] = None,
    publish: PublishOption = None,
    control: ControlOption = None,
) -> None:
    """Read the handwriting on the daemon's pages as it settles, until Ctrl-C or SIGTERM."""
    import logging
    import signal
    from contextlib import suppress

    logging.getLogger("sketchd").setLevel(logging.INFO)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        model = required_text_model(text_model)
        from sketchd.text.live import run

        run(model, publish, control)


@models.commands.command()
def fetch_text(
    out: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Where to put it. By default, where commands look.")
    ] = None,
) -> None:
    """Download the model that reads handwriting: PaddleOCR's PP-OCRv6 small (Apache-2.0, 21 MB)."""
    from sketchd.text.folder import fetched_folder

    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")  # the client reads this when it is imported
    with needing("text"):
        from sketchd.text.fetching import fetch

    folder = out or fetched_folder()
    fetch(folder.resolve())
    show(f"the text model is in {folder}")
