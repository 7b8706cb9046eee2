"""Commands that start, install and look after the daemon."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sketchd.cli.terminal import show
from sketchd.errors import SketchdError

if TYPE_CHECKING:
    from sketchd.client import Client

commands = typer.Typer()

ConfigOption = Annotated[str | None, typer.Option(metavar="FILE", help="A TOML config.")]
ModelOption = Annotated[str | None, typer.Option(metavar="FOLDER", help="A model folder.")]
DeviceOption = Annotated[
    list[str] | None, typer.Option(metavar="ID|PATH|auto|none", help="What to read; may be repeated.")
]
PublishOption = Annotated[str | None, typer.Option(metavar="ENDPOINT", help="Where messages are published.")]
ControlOption = Annotated[str | None, typer.Option(metavar="ENDPOINT", help="Where requests are taken.")]


@commands.command()
def run(
    config: ConfigOption = None,
    model: ModelOption = None,
    taught: Annotated[
        str | None, typer.Option(metavar="FOLDER", help="Where taught examples are kept.")
    ] = None,
    device: DeviceOption = None,
    replay: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Play a recording or ink file in place of the pens; - is a pipe."),
    ] = None,
    raw: Annotated[
        int | None, typer.Option(metavar="16|24", help="Replay raw events of this many bytes.")
    ] = None,
    fast: Annotated[bool, typer.Option("--fast", help="Replay without waiting between events.")] = False,
    publish: PublishOption = None,
    control: ControlOption = None,
) -> None:
    """Run the daemon, until Ctrl-C or SIGTERM. Options override the config."""
    from sketchd.service.launch import RunOptions, become_daemon

    if replay is None and (raw is not None or fast):
        raise SketchdError("--raw and --fast go with --replay")
    devices = device or (["none"] if replay else None)
    overrides = _given(model=model, taught=taught, device=devices, publish=publish, control=control)
    become_daemon(RunOptions(config, overrides, replay, raw, paced=not fast))


@commands.command()
def reload(control: ControlOption = None) -> None:
    """Have the daemon read its config and model again. If either is bad, it keeps the old ones."""
    with daemon_client(control) as client:
        show(f"reloaded, with model {client.reload().model.id}")


@commands.command()
def doctor(
    config: ConfigOption = None,
    model: ModelOption = None,
    device: DeviceOption = None,
    publish: PublishOption = None,
    control: ControlOption = None,
) -> None:
    """Say why nothing is recognised, and how to fix it. Give it the options that `run` was given."""
    from sketchd.pen.survey import survey
    from sketchd.places import find_places
    from sketchd.service.config import ConfigSource
    from sketchd.service.doctor import Doctor

    source = ConfigSource(
        find_places(),
        Path(config) if config else None,
        _given(model=model, device=device, publish=publish, control=control),
    )
    faults = 0
    for finding in Doctor(source, survey()).examine():
        faults += finding.is_fault
        show(f"{'FAULT' if finding.is_fault else 'note' if finding.fix else 'ok':<6}{finding.text}")
        if finding.fix:
            show(f"      fix: {finding.fix}")
    raise typer.Exit(1 if faults else 0)


@commands.command()
def install_service(
    undo: Annotated[bool, typer.Option("--undo", help="Stop the service and remove it.")] = False,
    root: Annotated[
        Path,
        typer.Option(metavar="FOLDER", help="Only write the files, under this folder.", show_default=False),
    ] = Path("/"),
) -> None:
    """Install and start the systemd service. An existing config is kept."""
    from sketchd.service.install import install, uninstall

    for step in (uninstall if undo else install)(root):
        show(step)


def daemon_client(control: str | None) -> "Client":
    """It says at once if no daemon is there."""
    from sketchd.client import Client, UnreachableError
    from sketchd.places import is_vacant

    client = Client(control, timeout=60)
    if is_vacant(client.endpoint):
        client.close()
        raise UnreachableError(
            f"no daemon listens at {client.endpoint}: it is not running, or `control` needs a restart"
        )
    return client


def _given(**options: object) -> dict[str, object]:
    return {key: value for key, value in options.items() if value}
