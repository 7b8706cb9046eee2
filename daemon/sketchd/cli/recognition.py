"""`sketchd recognize`"""

import sys
from itertools import tee
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sketchd.cli.terminal import show
from sketchd.cli.text_model import TextModelOption, chosen_text_model
from sketchd.errors import SketchdError
from sketchd.printing import printable_json

if TYPE_CHECKING:
    from sketchd.protocol import Symbol

commands = typer.Typer()


@commands.command()
def recognize(
    files: Annotated[list[Path], typer.Argument(help="Ink files, pen recordings or folders.")],
    model: Annotated[Path | None, typer.Option(help="A model folder. By default, the bundled one.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object a drawing.")] = False,
    isolated: Annotated[bool, typer.Option("--isolated", help="Take each drawing as one symbol.")] = False,
    no_reject: Annotated[bool, typer.Option("--no-reject", help="With --isolated, always answer.")] = False,
    no_snap: Annotated[bool, typer.Option("--no-snap", help="Leave shapes as tilted as drawn.")] = False,
    as_svg: Annotated[bool, typer.Option("--svg", help="Print each drawing as a clean SVG.")] = False,
    as_dot: Annotated[bool, typer.Option("--dot", help="Print each drawing as a Graphviz graph.")] = False,
    text_model: TextModelOption = None,
) -> None:
    """Run the daemon's recogniser on files, and print one result a drawing."""
    if no_reject and not isolated:
        raise SketchdError("--no-reject goes with --isolated")
    if as_json + as_svg + as_dot > 1:
        raise SketchdError("choose one of --json, --svg and --dot")

    import msgspec

    from sketchd.cli.overlap import overlapped
    from sketchd.library.functions import load_model
    from sketchd.page.whole import read_isolated, read_page
    from sketchd.pen.files import read_all
    from sketchd.protocol import PageStroke
    from sketchd.render import to_dot, to_svg

    recogniser = load_model(model)
    text_reader = chosen_text_model(text_model)
    drawings, originals = tee(read_all(files, labels=False))
    if isolated:
        results = read_isolated(
            recogniser, drawings, reject=not no_reject, snap=not no_snap, mapper=overlapped
        )
    else:
        results = (read_page(recogniser, drawing, snap=not no_snap) for drawing in drawings)
    for symbols, drawing in zip(results, originals, strict=True):
        if text_reader:
            symbols = text_reader.transcribe(symbols, drawing.strokes)
        if as_json:
            sys.stdout.write(printable_json(msgspec.json.encode({"symbols": symbols}).decode()) + "\n")
        elif as_svg:
            print(to_svg(symbols, (PageStroke(i, ink.points()) for i, ink in enumerate(drawing.strokes))))
        elif as_dot:
            print(to_dot(symbols))
        else:
            show("; ".join(map(_summary, symbols)) or "no symbol")


def _summary(symbol: "Symbol") -> str:
    found = f"{symbol.label} {symbol.confidence:.0%} {list(symbol.strokes)}"
    return found if symbol.text is None else f"{found} {symbol.text!r} {symbol.text_confidence:.0%}"
