"""The command that needs the [view] extra."""

from pathlib import Path
from typing import Annotated

import typer

from sketchd.cli.extras import needing
from sketchd.cli.service import ControlOption, PublishOption
from sketchd.errors import SketchdError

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
    """Draw, teach and watch the pen in a browser, until Ctrl-C. Starts a daemon if none is running."""
    with needing("view"):
        from sketchd.view.launch import run
        from sketchd.view.own_daemon import Endpoints

    run(Endpoints(*_endpoints(publish, control)), port=port, opens_browser=browser, collect=collect)


def _endpoints(publish: str | None, control: str | None) -> tuple[str, str]:
    """Those given, or a running daemon's, or else those where the other commands will look for ours."""
    from sketchd.places import find_places, is_vacant, own_places

    if publish and control:
        return publish, control
    if publish or control:
        raise SketchdError("--publish and --control go together")
    places = own_places() if is_vacant((found := find_places()).control) else found
    return places.publish, places.control
