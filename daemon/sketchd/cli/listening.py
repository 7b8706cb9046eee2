"""Commands that subscribe to a daemon."""

from contextlib import closing, suppress
from typing import TYPE_CHECKING, Annotated

import typer

from sketchd.cli.service import PublishOption
from sketchd.cli.terminal import show

if TYPE_CHECKING:
    from sketchd.protocol import Message

commands = typer.Typer()


@commands.command()
def listen(
    topics: Annotated[
        list[str] | None, typer.Argument(help="Topics, or how they begin. By default, all but pen.*")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print whole messages, one a line.")] = False,
    publish: PublishOption = None,
) -> None:
    """Print what the daemon publishes, until Ctrl-C."""
    import json

    import msgspec

    from sketchd.client import NUMBERED_TOPICS, Listener

    wanted = tuple(topics or (*NUMBERED_TOPICS, "gesture.", "status"))
    with Listener(wanted, publish) as listener, suppress(KeyboardInterrupt):
        if not listener.has_message(timeout=2):
            typer.echo(f"Waiting for a daemon at {listener.endpoint}. `sketchd doctor` can help.", err=True)
        for message in listener:
            if not message.topic.startswith(wanted):
                continue
            if as_json:  # escaped to ASCII, so that no label can steer the terminal
                print(
                    json.dumps({"topic": message.topic} | msgspec.to_builtins(message.as_dict())), flush=True
                )
            else:
                show(_describe(message))


@commands.command()
def demo() -> None:
    """Start a daemon, replay a synthetic pen recording and show what a subscriber receives."""
    from sketchd.service.demo import demo_messages
    from sketchd.service.demo_recording import SHAPES

    typer.echo(f"Replaying a synthetic pen recording of: {', '.join(SHAPES)}", err=True)
    with closing(demo_messages()) as messages:
        for message in messages:
            if message.topic.startswith(("stroke.", "symbol.")):
                show(_describe(message))


def _describe(message: "Message") -> str:
    from sketchd import protocol

    match event := message.event:
        case protocol.PageSymbol():
            strokes = ", ".join(map(str, event.strokes))
            detail = f"#{event.id} {event.label} ({event.confidence:.0%}) from stroke {strokes}"
            detail += "".join(f", {role} #{named}" for role, named in event.links.items())
        case protocol.SymbolWithdrawn():
            detail = f"#{event.id}"
        case protocol.PageStroke():
            detail = f"stroke {event.id}, {len(event.points)} points"
        case protocol.StrokeErased(id=stroke) | protocol.PageUpdated(stroke=stroke):
            detail = f"stroke {stroke}"
        case protocol.PageLoaded() | protocol.PageTrimmed():
            detail = f"{len(event.strokes)} strokes, {len(event.symbols)} symbols"
        case protocol.GestureRejected():
            detail = event.reason
        case protocol.PenPosition():
            detail = f"{event.x:.1f}, {event.y:.1f}"
        case protocol.Status():
            detail = f"model {event.model.id}, pens: {', '.join(pen.name for pen in event.devices) or 'none'}"
        case _:
            detail = ""
    return "  ".join(filter(None, (message.topic.ljust(18), message.page, detail)))
