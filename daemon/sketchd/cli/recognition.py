"""`sketchd recognize`"""

from pathlib import Path
from typing import Annotated

import typer

from sketchd.cli.terminal import show
from sketchd.errors import SketchdError

commands = typer.Typer()


@commands.command()
def recognize(
    files: Annotated[list[Path], typer.Argument(help="Ink files or pen recordings.")],
    model: Annotated[Path | None, typer.Option(help="A model folder. By default, the bundled one.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object a drawing.")] = False,
    isolated: Annotated[bool, typer.Option("--isolated", help="Take each drawing as one symbol.")] = False,
    no_reject: Annotated[bool, typer.Option("--no-reject", help="With --isolated, always answer.")] = False,
) -> None:
    """Run the daemon's recogniser on files, and print one line a drawing."""
    if no_reject and not isolated:
        raise SketchdError("--no-reject goes with --isolated")

    import msgspec

    from sketchd.model.folder import BUNDLED_MODEL, load_model
    from sketchd.page.whole import read_isolated, read_page
    from sketchd.pen.files import read_drawings

    recogniser = load_model(model or BUNDLED_MODEL)
    drawings = (drawing for path in files for drawing in read_drawings(path, labels=False))
    if isolated:
        results = read_isolated(recogniser, drawings, reject=not no_reject)
    else:
        results = (read_page(recogniser, drawing) for drawing in drawings)
    for symbols in results:
        if as_json:
            print(msgspec.json.encode({"symbols": symbols}).decode())
        else:
            found = (f"{symbol.label} {symbol.confidence:.0%} {list(symbol.strokes)}" for symbol in symbols)
            show("; ".join(found) or "no symbol")
