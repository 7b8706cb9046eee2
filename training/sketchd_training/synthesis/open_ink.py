"""Openly licensed real ink, to which the bundled model may be fitted. The model card credits each set."""

import gzip
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from sketchd_training.synthesis.curves import Outline

SOURCES = ("uji", "pendigits", "detexify", "omniglot", "quickdraw")
_MAX_STROKES = 40  # more is scribble or shading


@dataclass(frozen=True, eq=False)
class OpenInk:
    """Drawings keep their sets' own units, with y down. They are shared, so do not change them in place."""

    sets: dict[str, dict[str, dict[str, list[Outline]]]]  # by source, word and writer ("" if unknown)

    @classmethod
    def read(cls, folder: Path | str) -> Self:
        """From a folder that has `<source>.ndjson.gz` for each of `SOURCES`."""
        sets: dict[str, dict[str, dict[str, list[Outline]]]] = {source: {} for source in SOURCES}
        for source, words in sets.items():
            for word, writer, drawing in _rows(Path(folder) / f"{source}.ndjson.gz"):
                words.setdefault(word, {}).setdefault(writer, []).append(drawing)
        return cls(sets)

    def words(self, source: str) -> list[str]:
        return sorted(self.sets[source])

    def writers(self, source: str, word: str) -> list[str]:
        return sorted(self.sets[source][word])

    def drawings(self, source: str, word: str, writer: str | None = None) -> list[Outline]:
        """By one writer, or by all."""
        by_writer = self.sets[source][word]
        if writer is not None:
            return by_writer[writer]
        return [drawing for drawings in by_writer.values() for drawing in drawings]


def _rows(path: Path) -> Iterator[tuple[str, str, Outline]]:
    """The word, writer and strokes of each drawing, less lone taps and scribbles."""
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        for row in map(json.loads, lines):
            strokes = [np.array(x, float) + 1j * np.array(y, float) for x, y, *_ in row["drawing"] if x]
            if 0 < len(strokes) <= _MAX_STROKES and any((each != strokes[0][0]).any() for each in strokes):
                yield row["word"], row.get("writer", ""), strokes
