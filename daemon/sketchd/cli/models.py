"""`sketchd model ...`"""

from pathlib import Path
from typing import Annotated

import typer

from sketchd.cli.terminal import show

commands = typer.Typer(help="Show a model, or switch the daemon to one.", no_args_is_help=True)


@commands.command()
def info(
    model: Annotated[
        Path | None, typer.Argument(help="A model folder. By default, the one that the daemon is set to use.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Verify a model and describe it. With no argument, also say which model the daemon is running."""
    import json

    from sketchd.places import find_places
    from sketchd.service.models import describe_daemons_model, describe_model

    facts = describe_model(model) if model else describe_daemons_model(find_places())
    if as_json:
        print(json.dumps(facts))
        return
    for key, value in facts.items():
        text = (
            ", ".join(value) if isinstance(value, tuple) else "no daemon answers" if value is None else value
        )
        show(f"{key.replace('_', ' '):<17}{text}")


@commands.command()
def install(model: Annotated[Path, typer.Argument(help="A model folder.")]) -> None:
    """Verify a model, copy it into place and switch the daemon to it."""
    from sketchd.places import find_places
    from sketchd.service.models import install_model

    show(install_model(model, find_places()))
