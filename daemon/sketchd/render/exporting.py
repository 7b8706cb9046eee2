"""A page in any of the formats."""

from collections.abc import Iterable
from typing import NamedTuple

from sketchd.errors import SketchdError
from sketchd.protocol import PageStroke, Symbol
from sketchd.render.dot import to_dot
from sketchd.render.svg import to_svg


class Exported(NamedTuple):
    document: str
    left_out: list[str]  # a sentence for each kind of thing that the format cannot hold


def export(
    format: str, symbols: Iterable[Symbol], strokes: Iterable[PageStroke], *, tidy: bool = True
) -> Exported:
    match format:
        case "svg":
            return Exported(to_svg(symbols, strokes), [])
        case "dot":
            return Exported(to_dot(symbols), [])
    raise SketchdError(f"the format is one of svg and dot, not {format!r}")
