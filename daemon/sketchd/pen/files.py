"""The one way in for commands that take any ink file or pen recording."""

from collections.abc import Iterator
from pathlib import Path

from sketchd.ink.drawing import Drawing
from sketchd.ink.lines import read_lines


def read_drawings(path: Path, *, labels: bool = True) -> Iterator[Drawing]:
    """Stream the drawings of a file. Without `labels`, only the ink is looked at."""
    return read_lines(path, labels=labels)
