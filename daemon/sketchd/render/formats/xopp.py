"""A diagram as the strokes to replace in the Xournal file that it came from."""

from collections.abc import Iterator

import numpy as np

from sketchd.ink.notes.xournal.writing import Replacement
from sketchd.render.diagram import Diagram, Node

_LEAST_CONFIDENCE = 0.5  # a reading that is more likely wrong than right does not replace someone's ink


def replacements(diagram: Diagram) -> Iterator[Replacement]:
    """A symbol that holds only part of a stroke keeps its ink, since strokes are replaced whole."""
    for part in diagram.owners():
        symbol = part.symbol
        if symbol.geometry and not symbol.parts and symbol.confidence >= _LEAST_CONFIDENCE:
            lines = part.outline() if isinstance(part, Node) else [part.shaft(), *part.barbs()]
            polylines = [diagram.on_page(np.array(line)).view(float).reshape(-1, 2) for line in lines]
            yield Replacement(symbol.strokes, polylines, dashed=bool(symbol.geometry.dashed))
