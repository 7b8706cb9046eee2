"""`sketchd recognize`"""

import sys
from collections.abc import Iterable, Iterator
from itertools import chain, tee
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sketchd.cli.text_model import TextModelOption, chosen_text_model
from sketchd.errors import SketchdError
from sketchd.printing import printable, printable_json

if TYPE_CHECKING:
    from sketchd.ink.drawing import Drawing
    from sketchd.ink.lines import Line
    from sketchd.protocol import Symbol

commands = typer.Typer()

_BATCH_BYTES = 250_000  # of ink: worth sending to another core, and little to wait for at the end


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

    from sketchd.cli.cores import on_every_core
    from sketchd.ink.lines import parsed
    from sketchd.library.functions import load_model
    from sketchd.page.whole import read_isolated, read_page
    from sketchd.pen.files import scan_drawings

    recogniser = load_model(model)
    text_reader = chosen_text_model(text_model)

    def answers(ink: Iterable["Drawing | Line"]) -> Iterator[str]:
        drawings, originals = tee(parsed(ink))
        if isolated:
            results = read_isolated(recogniser, drawings, reject=not no_reject, snap=not no_snap)
        else:
            results = (read_page(recogniser, drawing, snap=not no_snap) for drawing in drawings)
        for symbols, drawing in zip(results, originals, strict=True):
            if text_reader:
                symbols = text_reader.transcribe(symbols, drawing.strokes)
            if as_json:
                yield printable_json(msgspec.json.encode({"symbols": symbols}).decode())
            elif as_svg or as_dot:
                yield _rendered(symbols, drawing, as_svg=as_svg)
            else:
                yield printable("; ".join(map(_summary, symbols)) or "no symbol")

    ink = chain.from_iterable(scan_drawings(path, labels=False) for path in files)
    # What comes through a pipe may come slowly, so a page from one does not wait to fill a batch.
    is_piped = not isolated and not all(path.is_file() or path.is_dir() for path in files)
    for answer in answers(ink) if is_piped else on_every_core(answers, _batches(ink)):
        sys.stdout.write(answer + "\n")
        if is_piped:
            sys.stdout.flush()
    sys.stdout.flush()  # so that a full disk is reported like any other error


def _batches(ink: Iterable["Drawing | Line"]) -> Iterator[list["Drawing | Line"]]:
    from sketchd.ink.batches import in_batches
    from sketchd.ink.lines import Line

    def size(item: "Drawing | Line") -> int:
        if isinstance(item, Line):
            return len(item.content)
        return 1 + sum(stroke.xy.nbytes for stroke in item.strokes)

    return in_batches(ink, size, _BATCH_BYTES)


def _rendered(symbols: list["Symbol"], drawing: "Drawing", *, as_svg: bool) -> str:
    from sketchd.protocol import PageStroke
    from sketchd.render import to_dot, to_svg

    if as_svg:
        return to_svg(symbols, (PageStroke(i, ink.points()) for i, ink in enumerate(drawing.strokes)))
    return to_dot(symbols)


def _summary(symbol: "Symbol") -> str:
    found = f"{symbol.label} {symbol.confidence:.0%} {list(symbol.strokes)}"
    return found if symbol.text is None else f"{found} {symbol.text!r} {symbol.text_confidence:.0%}"
