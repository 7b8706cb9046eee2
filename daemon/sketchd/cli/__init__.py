"""The `sketchd` command. Each command imports what it needs when it runs, so that start-up is quick."""

import os
import sys

import typer

from sketchd.cli import (
    act,
    evaluation,
    listening,
    models,
    pens,
    recognition,
    service,
    teaching,
    tidy,
    training,
    transcribe,
    view,
)
from sketchd.errors import SketchdError
from sketchd.printing import log_to_stderr

app = typer.Typer(
    help="Turn a pen into a stream of recognised symbols.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,  # they would print local variables, which hold ink
)
app.add_typer(service.commands)
app.add_typer(teaching.commands)
app.add_typer(recognition.commands)
app.add_typer(tidy.commands)
app.add_typer(training.commands)
app.add_typer(evaluation.commands)
app.add_typer(listening.commands)
app.add_typer(act.commands)
app.add_typer(transcribe.commands)
app.add_typer(view.commands)
app.add_typer(pens.commands)
app.add_typer(models.commands, name="model")


def main() -> None:
    # Our matrices are small: BLAS threads would only spin. Training spreads over cores by process.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    log_to_stderr("sketchd: ")
    try:
        app(prog_name="sketchd")
    except (SketchdError, OSError) as error:  # the latter, say, for a full disk behind standard output
        sys.exit(f"sketchd: {error}")
