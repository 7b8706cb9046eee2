"""From the strokes of a block of handwriting to what it says."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from msgspec.structs import replace

from sketchd.ink.drawing import TEXT, Stroke
from sketchd.protocol import Symbol
from sketchd.text.network import Network
from sketchd.text.picture import draw


@dataclass(frozen=True, slots=True)
class Transcript:
    text: str
    confidence: float


class TextModel:
    """A reader of handwriting. Threads may share one."""

    def __init__(self, folder: Path) -> None:
        self._network = Network(folder)

    def read(self, strokes: Sequence[Stroke]) -> Transcript:
        frames = self._network(draw([stroke.xy for stroke in strokes]))
        text = "".join(self._network.characters[best] for best, _ in groupby(frames.argmax(axis=1)))
        return Transcript(text.strip(), float(frames.max(axis=1).prod()))

    def transcribe(
        self, symbols: Sequence[Symbol], strokes: Sequence[Stroke] | Mapping[int, Stroke]
    ) -> list[Symbol]:
        """The symbols, with a transcript on each `text` symbol that has no text yet and can be read."""
        return [self._transcribed(symbol, strokes) for symbol in symbols]

    def _transcribed(self, symbol: Symbol, strokes: Sequence[Stroke] | Mapping[int, Stroke]) -> Symbol:
        if symbol.label != TEXT or symbol.text is not None:
            return symbol
        read = self.read([strokes[stroke_id] for stroke_id in symbol.strokes])
        return replace(symbol, text=read.text, text_confidence=read.confidence) if read.text else symbol
