"""The commands that need the [train] extra."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sketchd.cli.extras import needing
from sketchd.cli.terminal import show
from sketchd.errors import SketchdError

if TYPE_CHECKING:
    from sketchd_export.checkpoint import Checkpoint
    from sketchd_training.workers import OnProgress

commands = typer.Typer()

_FUSIONS = (
    "mean, dempster-shafer, naive-bayes, one-against-all, one-against-one; or alone, hmm, hmm-svm, zernike"
)

Out = Annotated[Path, typer.Option(help="The model folder: new, empty, or an earlier model to replace.")]


@commands.command()
def train(
    files: Annotated[list[Path], typer.Argument(help="Labelled ink files, SVG outlines or folders.")],
    out: Out,
    preset: Annotated[str, typer.Option(help="default, arandjelovic-sezgin or jiang-sun.")] = "default",
    with_shapes: Annotated[
        bool, typer.Option("--with-shapes", help="Also find the bundled model's shapes and handwriting.")
    ] = False,
    checkpoint: Annotated[Path | None, typer.Option(help="Also keep what was fitted in this file.")] = None,
    seed: Annotated[int, typer.Option(min=0, help="The same ink and seed give the same model.")] = 0,
    shapeless: Annotated[
        list[str] | None,
        typer.Option(
            metavar="LABEL",
            help="A label with no shape, like wire; repeat it, or say none. By default they are found.",
        ),
    ] = None,
    states: Annotated[int | None, typer.Option(min=1, max=32, help="States in each HMM.")] = None,
    order: Annotated[int | None, typer.Option(min=2, max=20, help="Order of the Zernike moments.")] = None,
    fusion: Annotated[str | None, typer.Option(help=f"For arandjelovic-sezgin: {_FUSIONS}.")] = None,
    nu: Annotated[
        float | None,
        typer.Option(
            min=0.0001, max=0.99, help="For arandjelovic-sezgin: the share of symbols filtered out."
        ),
    ] = None,
    end_observation: Annotated[
        bool | None, typer.Option(help="For arandjelovic-sezgin: whether the HMMs model completion.")
    ] = None,
) -> None:
    """Fit a model to labelled ink, export it, and test it on examples that it did not fit."""
    with needing("train"):
        from sketchd.model.folder import check_destination
        from sketchd_training.workers import workers_importing

        check_destination(out)
        # Importing scikit-learn takes each process seconds, so all do it at the same time.
        with workers_importing("sketchd_training.fitting.stacking"):
            from sketchd_export.checkpoint import check_checkpoint_destination, save_checkpoint
            from sketchd_training.outlines.drawings import training_drawings
            from sketchd_training.presets import choose_preset
            from sketchd_training.train import train

    options = {
        "states": states,
        "order": order,
        "fusion": fusion,
        "nu": nu,
        "end_observation": end_observation,
    }
    chosen = choose_preset(
        preset, with_shapes, **{key: value for key, value in options.items() if value is not None}
    )
    if checkpoint:
        if checkpoint.resolve().is_relative_to(out.resolve()):
            raise SketchdError("put --checkpoint outside the model folder, which is for shipping to devices")
        check_checkpoint_destination(checkpoint)
    drawings = training_drawings(files, seed)
    with progress_bar() as progress:
        fitted, held_out = train(drawings, chosen, seed, progress, shapeless)
    try:
        _export(fitted, out)
    finally:  # whichever cannot be written, the other keeps the fit
        if checkpoint:
            save_checkpoint(fitted, checkpoint)
    for line in held_out.summary():
        show(line)


@commands.command()
def export(checkpoint: Annotated[Path, typer.Argument(help="From `train --checkpoint`.")], out: Out) -> None:
    """Turn a checkpoint into a model folder, checking ONNX against scikit-learn."""
    with needing("train"):
        from sketchd_export.checkpoint import load_checkpoint

    _export(load_checkpoint(checkpoint), out)


def _export(checkpoint: "Checkpoint", out: Path) -> None:
    with needing("train"):
        from sketchd_export.export import export

    difference = export(checkpoint, out)
    shapeless = checkpoint.manifest.shapeless
    labels = len(checkpoint.manifest.labels + shapeless)
    show(f"Wrote {out}, with {labels} labels. ONNX and scikit-learn agree within {difference:.1g}.")
    if shapeless:
        show(f"Read stroke by stroke, having no shape: {', '.join(map(repr, shapeless))}.")


@contextmanager
def progress_bar() -> Iterator["OnProgress"]:
    """A bar on a terminal, and a line for each task in a log."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    console = Console(stderr=True, highlight=False)
    columns = "{task.description:<14}", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("preparing", total=None)

        def update(name: str, done: int, total: int) -> None:
            if bar.disable and name != bar.tasks[0].description:
                console.print(f"[{done}/{total}] {name}", markup=False)
            bar.update(task, description=name, completed=done, total=total)

        yield update
