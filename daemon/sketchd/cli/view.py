"""The command that needs the [view] extra."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sketchd.cli.extras import needing
from sketchd.cli.service import ControlOption, PublishOption
from sketchd.errors import SketchdError

if TYPE_CHECKING:
    from sketchd.ink.drawing import Drawing

commands = typer.Typer()


@commands.command()
def view(
    port: Annotated[
        int,
        typer.Option(
            min=0, max=65535, metavar="N", help="On 127.0.0.1. By default, a free one.", show_default=False
        ),
    ] = 0,
    browser: Annotated[bool, typer.Option(help="Open the page, as well as printing its link.")] = True,
    collect: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The ink file to add collected examples to.")
    ] = None,
    publish: PublishOption = None,
    control: ControlOption = None,
) -> None:
    """A whiteboard in a browser: draw, teach and watch the pen. Starts a daemon if none is running."""
    with needing("view"):
        from sketchd.pen.files import read_drawings
        from sketchd.view.launch import Options, run
        from sketchd.view.own_daemon import Endpoints

    endpoints, read = Endpoints(*_endpoints(publish, control)), partial(read_drawings, labels=False)
    run(Options(endpoints, port, browser, collect, read, _check_trainable))


def _check_trainable(drawings: Sequence["Drawing"], with_shapes: bool) -> None:
    """The step of `sketchd train` that refuses ink. The view is only a client, so it is handed this."""
    with needing("train"):
        from numpy.random import default_rng

        from sketchd_training.examples.gathering import gather
        from sketchd_training.presets import choose_preset

    gather(drawings, default_rng(0), added=choose_preset("default", with_shapes).recipe.outlined)


def _endpoints(publish: str | None, control: str | None) -> tuple[str, str]:
    """Those given, or a running daemon's, or else those where the other commands will look for ours."""
    from sketchd.places import find_places, is_vacant, own_places

    if publish and control:
        return publish, control
    if publish or control:
        raise SketchdError("--publish and --control go together")
    places = own_places() if is_vacant((found := find_places()).control) else found
    return places.publish, places.control
