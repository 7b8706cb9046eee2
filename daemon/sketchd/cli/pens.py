"""Commands about pens and their recordings."""

import sys
from contextlib import closing, suppress
from pathlib import Path
from typing import Annotated

import typer

from sketchd.cli.terminal import show
from sketchd.errors import SketchdError
from sketchd.printing import printable, printable_json

commands = typer.Typer()

_Pair = tuple[float, float] | None


@commands.command()
def convert(
    files: Annotated[
        list[Path], typer.Argument(help="Ink files, folders or pen recordings; - is a piped recording.")
    ],
    to: Annotated[str, typer.Option(metavar="ndjson|inkml", help="The format to print.")] = "ndjson",
    label: Annotated[str | None, typer.Option(help="The label for drawings that have none.")] = None,
    flip_y: Annotated[bool, typer.Option("--flip-y", help="Swap top and bottom.")] = False,
    raw: Annotated[
        int | None, typer.Option(metavar="16|24", help="Read raw events of this many bytes.")
    ] = None,
    size_mm: Annotated[_Pair, typer.Option(metavar="X Y", help="The true size of the surface.")] = None,
    units_per_mm: Annotated[_Pair, typer.Option(metavar="X Y", help="The resolution of raw events.")] = None,
    rotation: Annotated[int, typer.Option(metavar="0|90|180|270", help="Turn the ink clockwise.")] = 0,
    mirror: Annotated[bool, typer.Option("--mirror", help="Swap left and right, after turning.")] = False,
    contact: Annotated[str, typer.Option(metavar="touch|pressure", help="What shows contact.")] = "touch",
) -> None:
    """Print ink files and pen recordings as ink lines or InkML. Options from --raw on are for recordings."""
    from dataclasses import replace

    import msgspec

    from sketchd.ink.inkml.writing import format_inkml
    from sketchd.ink.lines import format_line
    from sketchd.pen.files import read_drawings
    from sketchd.pen.settings import PenOptions

    if to.lower() not in ("ndjson", "inkml"):
        raise SketchdError(f"--to is ndjson or inkml, not {to!r}")
    given = {
        "size_mm": size_mm,
        "units_per_mm": units_per_mm,
        "rotation": rotation,
        "mirror": mirror,
        "contact": contact,
    }
    try:
        options = msgspec.convert(given, PenOptions)
    except msgspec.ValidationError as error:
        raise SketchdError(f"bad option: {error}") from None
    drawings = (drawing for path in files for drawing in read_drawings(path, options=options, raw_bytes=raw))
    if label:
        drawings = (each if each.word or each.symbols else replace(each, word=label) for each in drawings)
    if flip_y:
        drawings = (replace(each, strokes=[ink.flipped() for ink in each.strokes]) for each in drawings)
    as_json = (printable_json(format_line(drawing)) for drawing in drawings)
    for line in format_inkml(drawings) if to.lower() == "inkml" else as_json:
        sys.stdout.buffer.write(f"{line}\n".encode())  # UTF-8 in any locale
    sys.stdout.flush()


@commands.command()
def devices() -> None:
    """List the input devices, and say which are pens. None is opened."""
    from sketchd.pen.survey import survey

    nodes = survey()
    for node in nodes:
        show(f"{node.path}  {node.name}")
        print(f"    not a pen: {node.why_not}" if node.why_not else "    a pen")
        if node.can_draw:
            print(f"    id: {node.id}")
            if not node.readable:
                print("    you may not read it: `sketchd doctor` gives the fix")
    if not any(node.is_pen for node in nodes):
        print("No pen is plugged in.", file=sys.stderr)


@commands.command()
def record(
    out: Annotated[Path | None, typer.Argument(help="A new file. By default, standard output.")] = None,
    device: Annotated[Path | None, typer.Option(metavar="ID|PATH", help="By default, the only pen.")] = None,
) -> None:
    """Record a pen in evemu's format, until Ctrl-C or until it is unplugged."""
    from sketchd.pen import recorder
    from sketchd.pen.device import LiveDevice

    node = recorder.choose_node(device)
    with closing(LiveDevice(node)) as pen, recorder.private_output(out) as file, suppress(KeyboardInterrupt):
        print(f"Recording {printable(node.name)}. Press Ctrl-C to stop.", file=sys.stderr)
        recorder.record(pen, file)
