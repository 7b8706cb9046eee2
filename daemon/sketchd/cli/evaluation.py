"""`sketchd evaluate`"""

import json
from pathlib import Path
from typing import Annotated

import typer

from sketchd.cli.extras import needing
from sketchd.cli.terminal import show
from sketchd.cli.training import progress_bar
from sketchd.errors import SketchdError

commands = typer.Typer()


@commands.command()
def evaluate(
    files: Annotated[list[Path], typer.Argument(help="Files or folders of labelled symbols or pages.")],
    model: Annotated[Path | None, typer.Option(help="A model folder. By default, the bundled one.")] = None,
    report: Annotated[Path | None, typer.Option(help="Also write an HTML page, with pictures.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the figures as one JSON object.")] = False,
    no_reject: Annotated[bool, typer.Option("--no-reject", help="Label every isolated drawing.")] = False,
    rename: Annotated[
        list[str] | None,
        typer.Option(metavar="OLD=NEW", help="Rename a label in truth and reading. May be repeated."),
    ] = None,
    by_writer: Annotated[
        bool, typer.Option("--cross-validate", help="Train on some writers and score the others, in turn.")
    ] = False,
    folds: Annotated[int | None, typer.Option(min=2, help="With --cross-validate; 4 by default.")] = None,
    preset: Annotated[str | None, typer.Option(help="With --cross-validate; as for `train`.")] = None,
) -> None:
    """Score a model on labelled ink, or cross-validate a preset by writer."""
    if by_writer and model:
        raise SketchdError("--cross-validate trains its own models, so it takes no --model")
    if not by_writer and (folds or preset):
        raise SketchdError("--folds and --preset go with --cross-validate")
    renaming = dict(map(_old_and_new, rename or ()))

    with needing("train"):
        from sketchd.model.folder import BUNDLED_MODEL, load_model
        from sketchd.pen.files import read_all
        from sketchd_training.evaluation import scoring
        from sketchd_training.evaluation.report.saving import check_report_destination, save_report

        if report:
            from sketchd_training.evaluation.report.page import render_report
        if by_writer:
            from sketchd_training.evaluation.cross_validation import cross_validate
            from sketchd_training.examples.folds import FOLDS
            from sketchd_training.presets import choose_preset

    if report:
        check_report_destination(report, files)
    drawings = read_all(files)
    if by_writer:
        chosen = choose_preset(preset or "default")
        subject = f"The {chosen.name} preset, cross-validated by writer"
        with progress_bar() as progress:
            result = cross_validate(
                drawings, chosen, folds or FOLDS, reject=not no_reject, rename=renaming, progress=progress
            )
    else:
        recogniser = load_model(model or BUNDLED_MODEL)
        subject = f"The model {model} ({recogniser.id})" if model else f"The bundled model ({recogniser.id})"
        result = scoring.evaluate(recogniser, drawings, reject=not no_reject, rename=renaming)

    if as_json:
        print(json.dumps(result.as_json()))
    else:
        for line in (*result.summary(), *(result.summary_by_writer() if by_writer else ())):
            show(line)
    if report:
        setting = " with --no-reject" if no_reject else ""
        save_report(render_report(result, f"{subject}{setting}, on {', '.join(map(str, files))}"), report)


def _old_and_new(pair: str) -> tuple[str, str]:
    old, _, new = pair.partition("=")
    if not (old and new):
        raise SketchdError(f"--rename takes OLD=NEW, not {pair!r}")
    return old, new
