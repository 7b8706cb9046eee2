"""`sketchd tidy`"""

import sys
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sketchd.cli.terminal import show
from sketchd.cli.text_model import TextModelOption, chosen_text_model
from sketchd.errors import SketchdError

if TYPE_CHECKING:
    from sketchd.render.diagram import Diagram

commands = typer.Typer()

_FORMATS = {
    ".drawio": "drawio",
    ".excalidraw": "excalidraw",
    ".mmd": "mermaid",
    ".svg": "svg",
    ".dot": "dot",
    ".xopp": "xopp",
}
_SUFFIXES = ", ".join(_FORMATS)


@commands.command()
def tidy(
    source: Annotated[Path, typer.Argument(metavar="IN", help="An ink file, a pen recording or a folder.")],
    out: Annotated[Path, typer.Option(help=f"The file to write. Its suffix is one of {_SUFFIXES}.")],
    no_tidy: Annotated[
        bool, typer.Option("--no-tidy", help="Leave shapes and connectors just as they were recognised.")
    ] = False,
    model: Annotated[Path | None, typer.Option(help="A model folder. By default, the bundled one.")] = None,
    text_model: TextModelOption = None,
) -> None:
    """Turn a sketch into a diagram that an editor can open, and print the names of the files written."""
    if not (format := _FORMATS.get(out.suffix.lower())):
        raise SketchdError(f"{out}: the suffix says which format to write, and is one of {_SUFFIXES}")

    from sketchd.cli.outputs import check_output, write_outputs
    from sketchd.ink.notes.xournal.writing import write_xopp
    from sketchd.library.functions import load_model
    from sketchd.page.whole import read_page
    from sketchd.pen.files import read_drawings
    from sketchd.render import omissions, tidying
    from sketchd.render.describing import describe_drawing
    from sketchd.render.exporting import WRITERS
    from sketchd.render.formats import drawio, xopp

    check_output(out, source)
    drawings = read_drawings(source, labels=False)
    if not (first := next(drawings, None)):
        raise SketchdError(f"{source}: there is nothing to tidy")
    is_in_place = format == "xopp"  # so handwriting and all else stay as they are
    recogniser, text_reader = load_model(model), None if is_in_place else chosen_text_model(text_model)
    left_out: Counter[omissions.Omission] = Counter()

    def diagrams() -> Iterator["Diagram"]:
        for drawing in chain([first], drawings):
            symbols = read_page(recogniser, drawing)
            if text_reader:
                symbols = text_reader.transcribe(symbols, drawing.strokes)
            diagram = describe_drawing(symbols, drawing)
            if not no_tidy:
                tidying.tidy(diagram, in_place=is_in_place)
            if not is_in_place:
                left_out.update(omissions.omissions_from_input(drawing.left_out))
                left_out.update(omissions.omissions_of(format, diagram))
            yield diagram

    if is_in_place:
        write_xopp(source, out, map(xopp.replacements, diagrams()))
        written = [out]
    elif format == "drawio":
        written = write_outputs([drawio.write_pages(diagrams())], out, source)
    else:
        written = write_outputs(map(WRITERS[format], diagrams()), out, source)
    for path in written:
        show(str(path))
    for sentence in omissions.sentences(left_out):
        print(sentence, file=sys.stderr)
    if left_out[omissions.UNREAD] and not text_reader:
        print("To have handwriting read, run `sketchd model fetch-text` first.", file=sys.stderr)
