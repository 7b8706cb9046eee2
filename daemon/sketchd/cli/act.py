"""The command that acts on gestures."""

from pathlib import Path
from typing import Annotated

import typer

from sketchd.cli.extras import needing
from sketchd.cli.service import ControlOption, PublishOption

commands = typer.Typer()


@commands.command()
def act(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A TOML file that says what each label does.")],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only log what each gesture would do.")] = False,
    publish: PublishOption = None,
    control: ControlOption = None,
) -> None:
    """Run a command, press keys or publish on MQTT for each gesture, until Ctrl-C or SIGTERM."""
    from sketchd.act.launch import run

    with needing("mqtt"):  # which is loaded only if the file has a use for it
        run(file, publish, control, dry_run=dry_run)
