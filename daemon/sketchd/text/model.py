"""From the strokes of a block of handwriting to what it says."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from sketchd.ink.drawing import MAX_SYMBOL_STROKES, TEXT, Stroke
from sketchd.page.symbols import ink_of
from sketchd.protocol import MAX_TEXT_CHARACTERS, Symbol
from sketchd.text.decoding import DecodedLine, decode
from sketchd.text.language import english
from sketchd.text.lines import Ink, split_lines
from sketchd.text.network import Network
from sketchd.text.picture import draw
from sketchd.text.transcript import Transcript

_MAX_POINTS = 20_000  # of a block, past which it is thinned: forty for each of the most strokes it may have


class TextModel:
    """A reader of handwriting. Threads may share one."""

    def __init__(self, folder: Path) -> None:
        self._network = Network(folder)
        self._language = english()

    def transcribe(
        self, symbols: Sequence[Symbol], strokes: Sequence[Stroke] | Mapping[int, Stroke]
    ) -> list[Symbol]:
        """The symbols, with a transcript on each `text` symbol that has no text yet and can be read."""
        return [
            replace(symbol, text=read.text, text_confidence=read.confidence)
            if is_unread(symbol) and (read := self.read(ink_of(symbol, strokes)))
            else symbol
            for symbol in symbols
        ]

    def read(self, ink: Ink) -> Transcript | None:
        """None if no character is seen in it, or if it has more strokes than a symbol may."""
        lines = self.read_lines(ink) if 0 < len(ink) <= MAX_SYMBOL_STROKES else []
        text = "\n".join(line.text for line in lines if line)
        if not 0 < len(text) <= MAX_TEXT_CHARACTERS:
            return None
        # Text that leaves out a line must not take the place of the ink.
        return Transcript(text, round(math.prod(line.confidence if line else 0.0 for line in lines), 4))

    def read_lines(self, ink: Ink) -> list[DecodedLine | None]:
        """From top to bottom, with None for a line in which no character is seen."""
        points = np.concatenate(ink)
        corner, size = points.min(axis=0), np.ptp(points, axis=0).max()
        if not size:
            return [None]
        step = math.ceil(len(points) / _MAX_POINTS)
        ink = [(np.vstack((xy[:-1:step], xy[-1])) - corner) / size for xy in ink]
        return [decode(self._network(draw(line)), self._language) for line in split_lines(ink)]


def is_unread(symbol: Symbol) -> bool:
    return symbol.label == TEXT and symbol.text is None
