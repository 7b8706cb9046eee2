"""`sketchd model ...`"""

from pathlib import Path
from typing import Annotated

import typer

from sketchd.cli.names import checked_name
from sketchd.cli.terminal import show

commands = typer.Typer(
    help="Show models, install them, and switch the daemon between them.", no_args_is_help=True
)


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


@commands.command("list")
def list_installed(
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object a model.")] = False,
) -> None:
    """List the installed models and the bundled one. A * marks the one that the daemon is set to use."""
    import json

    from sketchd.places import find_places
    from sketchd.service.models import describe_installed

    for facts in describe_installed(find_places()):
        if as_json:
            print(json.dumps(facts))
            continue
        detail = facts.get("error") or "{id}  examples: {taught_examples}  {path}".format_map(facts)
        show(f"{'*' if facts['in_use'] else ' '} {facts['name']:<16}  {detail}")


@commands.command()
def install(
    model: Annotated[Path, typer.Argument(help="A model folder.")],
    name: Annotated[
        str, typer.Option(callback=checked_name, help="What `model use` and a page's `model` will call it.")
    ] = "default",
) -> None:
    """Verify a model, copy it into place and switch the daemon to it. Earlier models are kept."""
    from sketchd.places import find_places
    from sketchd.service.models import install_model

    for line in install_model(model, name, find_places()):
        show(line)


@commands.command()
def use(name: Annotated[str, typer.Argument(help="A name from `model list`.")]) -> None:
    """Switch the daemon to an installed model, or to `bundled`."""
    from sketchd.places import find_places
    from sketchd.service.models import use_model

    for line in use_model(name, find_places()):
        show(line)


@commands.command()
def rollback() -> None:
    """Switch the daemon back to the model that it used before this one."""
    from sketchd.places import find_places
    from sketchd.service.models import roll_back_model

    for line in roll_back_model(find_places()):
        show(line)
