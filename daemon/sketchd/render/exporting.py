"""A page in any of the formats."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from sketchd.errors import SketchdError
from sketchd.protocol import PageStroke, Symbol
from sketchd.render import tidying
from sketchd.render.describing import describe
from sketchd.render.diagram import Diagram
from sketchd.render.formats import dot, drawio, excalidraw, mermaid, svg
from sketchd.render.omissions import omissions_of, sentences

WRITERS: dict[str, Callable[[Diagram], str]] = {
    "drawio": drawio.write,
    "excalidraw": excalidraw.write,
    "mermaid": mermaid.write,
    "svg": svg.write,
    "dot": dot.write,
}


class Exported(NamedTuple):
    document: str
    left_out: list[str]  # a sentence for each kind of thing that the format cannot hold


def export(
    format: str, symbols: Iterable[Symbol], strokes: Iterable[PageStroke], *, tidy: bool = True
) -> Exported:
    """Without `tidy`, shapes and connectors are just as they were recognised."""
    if format not in WRITERS:
        raise SketchdError(f"the format is one of {', '.join(WRITERS)}, not {format!r}")
    diagram = describe(symbols, strokes)
    if tidy:
        tidying.tidy(diagram)
    return Exported(WRITERS[format](diagram), sentences(omissions_of(format, diagram)))


def to_svg(symbols: Iterable[Symbol], strokes: Iterable[PageStroke]) -> str:
    """A picture of just what was recognised, as one line of text."""
    return svg.write(describe(symbols, strokes))


def to_dot(symbols: Iterable[Symbol]) -> str:
    """A graph of just what was recognised, in which a node with no words shows its symbol's label."""
    return dot.write(describe(symbols, ()), shows_labels=True)
