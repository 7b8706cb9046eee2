"""Typed text: what it says, where it goes, and a size of type at which it fits there."""

import math
import re
import textwrap
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from sketchd.printing import printable
from sketchd.render.diagram import Connector, Node, Text
from sketchd.render.plane import Box, stretched

LINE_HEIGHT = 1.25  # in sizes of the type

_LABEL_SIZE = 16  # pixels
_LEAST_SIZE = 9
_LEAST_UNWRAPPED = 12  # the size below which it is better to break lines
_LEAST_WIDTH = 200  # pixels that a connector's label may take, however small it was written
_LARGEST_SIZE = 36  # of a heading
_HEADING = 0.5  # the size of type that looks like handwriting, as a share of the height of its lines
_LETTER_WIDTH = 0.56  # in sizes of the type, which is a little over the mean of a sans-serif font
_USABLE = {"diamond": 0.75, "ellipse": 0.85, "triangle": 0.6}  # the share of a form's box that text may take
_USUALLY_USABLE = 0.92
_MOST_SPREAD = 1.7  # of the blocks of one label: their extent over the sum of their sizes
_MOST_TILT = math.sin(math.radians(12))  # of a shape, since editors turn its label with it
_MOST_OFFSET = 2.5  # of a label from its shape's middle, in heights of its lines
_FORBIDDEN = re.compile("[\0-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")  # by XML, or by terminals


class Setting(NamedTuple):
    """Lines of type, centred on a point."""

    words: str  # as they were given, for editors that break lines themselves
    lines: list[str]
    size: float
    centre: complex
    colour: str | None

    @property
    def box(self) -> Box:
        half = _extent(self.lines) * self.size / 2
        return Box(self.centre - half, self.centre + half)


def legible(words: str) -> str:
    """With one kind of line break, and with control characters spelt out."""
    lines = "\n".join(words.replace("\t", " ").splitlines())
    return _FORBIDDEN.sub(lambda found: printable(found[0]), lines)


def words_of(texts: Sequence[Text], unread: str | None = None) -> str:
    """In the order of reading. `unread` stands for handwriting that has no words."""
    rows: list[list[Text]] = []
    for text in sorted(texts, key=lambda text: text.box.centre.imag):
        if rows and text.box.centre.imag < rows[-1][0].box.high.imag:
            rows[-1].append(text)
        else:
            rows.append([text])
    said = (
        [text.words or unread for text in sorted(row, key=lambda text: text.box.low.real)] for row in rows
    )
    return legible("\n".join(filter(None, (" ".join(filter(None, row)) for row in said))))


def label_of(owner: Node | Connector) -> Setting | None:
    """All its text as one label, if all is typed and it is written in one place. Or else each is apart."""
    texts = owner.texts
    if isinstance(owner, Node) and not (texts or owner.ink or owner.form or owner.figure):
        # Its ink has gone, so only its label can tell what it is.
        return _fitted(legible(owner.symbol.label), owner.box.centre, owner.box.size, _LABEL_SIZE, None)
    if not texts or not all(text.words for text in texts):
        return None
    words, box = words_of(texts), Box.around(corner for text in texts for corner in text.box)
    line = max(box.size.imag / (words.count("\n") + 1), _LABEL_SIZE)
    packed = _MOST_SPREAD * sum(text.box.size for text in texts)
    if box.size.real > packed.real or box.size.imag > packed.imag:
        return None
    if isinstance(owner, Connector):
        return _fitted(
            words,
            box.centre,
            complex(max(box.size.real, _LEAST_WIDTH), math.inf),
            _LABEL_SIZE,
            texts[0].colour,
        )
    frame = owner.frame
    is_level = abs(frame.levelled().direction.imag) < _MOST_TILT
    if abs((box.centre - owner.box.centre).imag) > _MOST_OFFSET * line or not is_level:
        return None
    usable = _USABLE.get(frame.kind, _USUALLY_USABLE)
    return _fitted(
        words, owner.box.centre, stretched(owner.box.size, usable * (1 + 1j)), _LABEL_SIZE, texts[0].colour
    )


def setting_of(text: Text) -> Setting | None:
    """Text by itself, where it was written and about as large."""
    if not text.words:
        return None
    words = legible(text.words)
    size = min(max(_HEADING * text.box.size.imag / (words.count("\n") + 1), _LABEL_SIZE), _LARGEST_SIZE)
    room = complex(max(text.box.size.real, 4 * size), max(text.box.size.imag, LINE_HEIGHT * size))
    return _fitted(words, text.box.centre, room, round(size), text.colour)


def _fitted(words: str, centre: complex, room: complex, largest: int, colour: str | None) -> Setting:
    """As large as fits: with its own lines if a little smaller will do, or else wrapped."""
    lines = words.split("\n")
    extent = _extent(lines)
    size = int(min(largest, room.real / extent.real, room.imag / extent.imag))
    if size < _LEAST_UNWRAPPED:
        for size in range(_LABEL_SIZE, _LEAST_SIZE - 1, -1):
            letters = max(1, int(room.real / size / (_width(words) / len(words))))
            lines = [
                part
                for line in words.split("\n")
                for part in textwrap.wrap(line, letters, break_long_words=False) or [""]
            ]
            extent = _extent(lines) * size
            if extent.real <= room.real and extent.imag <= room.imag:
                break
    return Setting(words, lines, size, centre, colour)


def _extent(lines: Sequence[str]) -> complex:
    """In sizes of the type."""
    return complex(max(1, *map(_width, lines)), LINE_HEIGHT * len(lines))


def _width(line: str) -> float:
    """An estimate, since the font is the editor's."""
    return sum(
        1 if unicodedata.east_asian_width(letter) in "WF" else 0.7 if letter.isupper() else _LETTER_WIDTH
        for letter in line
    )
