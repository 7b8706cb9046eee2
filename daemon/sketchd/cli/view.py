"""The command that needs the [view] extra."""

from pathlib import Path
from typing import Annotated

import typer

from sketchd.cli.extras import needing
from sketchd.cli.service import ControlOption, PublishOption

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

    run(port=port, opens_browser=browser, collect=collect, publish=publish, control=control)
