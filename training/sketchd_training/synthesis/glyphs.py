"""The forms of single characters, from the Hershey stroke fonts, a table of polylines, and real ink.

Every glyph starts at x = 0 and stands on y = 0, with y down. Capitals are 1 high. Glyphs are cached, so do
not change them in place.

The Hershey Fonts were originally created by Dr. A. V. Hershey while working at the U. S. National Bureau of
Standards. The format of the font data was originally created by James Hurt, Cognition, Inc., 900 Technology
Park Drive, Billerica, MA 01821.
"""

from collections.abc import Sequence
from functools import cache
from statistics import median
from string import ascii_lowercase

import numpy as np
from HersheyFonts import HersheyFonts

from sketchd.features.arrays import Points
from sketchd_training.synthesis.curves import Outline, bounds, distances, evenly, stretched
from sketchd_training.synthesis.glyph_tables import GREEK_KEYS, POLYLINES, SYMBOLS
from sketchd_training.synthesis.open_ink import OpenInk

X_HEIGHT, DESCENT = 0.55, 0.45
STEP = 0.05  # between points, which is about what a digitizer gives
ASCENDERS, DESCENDERS = "bdfhkltβδθλ∂", "gjpqyγημρφ"  # noqa: RUF001

_FONT_CAP_HEIGHT, _FONT_BASE_LINE = 21, 9
_FONT_ZONES = {"futural": (14, 7), "greek": (14, 7), "cursive": (9, 12)}  # x-height and descent
_BOWL_FIRST = "adgqij"  # the font draws their stem or dot first, as people seldom do
_DOT_SIZE = 0.15
_MAX_WIDTH = 1.1


def printed(character: str) -> Outline:
    """The plain form. A character that has none is given that of a letter."""
    if character in GREEK_KEYS:
        return _font("greek")[GREEK_KEYS[character]]
    if character in POLYLINES and not character.isalnum():
        return polylines(character)[0]
    return _font("futural").get(character) or _font("futural")[_stand_in(character)]


def script(letter: str) -> Outline:
    return _font("cursive")[letter]


@cache
def polylines(character: str) -> list[Outline]:
    return [
        _from_left([sampled(_polyline(stroke)) for stroke in form.split(";")])
        for form in POLYLINES.get(character, "").split("|")
        if form
    ]


def humps(letter: str) -> Outline:
    """What is left of a small letter in a fast scrawl."""
    if letter in ASCENDERS + DESCENDERS:
        return polylines("ascender" if letter in ASCENDERS else "descender")[0]
    return polylines("two humps" if letter in "amnuw" else "hump")[0]


@cache
def real(ink: OpenInk, character: str, writer: int) -> list[Outline]:
    """Real drawings of a character, if there are any. Letters and digits are by one of the set's writers."""
    if character in SYMBOLS:
        return _symbols(ink, character)
    if not (character.isascii() and character.isalnum()):
        return []
    return _fitted_all(_by(ink, "uji", character, writer), character)


@cache
def real_digits(ink: OpenInk, digit: str, writer: int) -> list[Outline]:
    """From a set that has more writers than `real` has."""
    return _fitted_all(_by(ink, "pendigits", digit, writer), digit)


@cache
def omniglot(ink: OpenInk, alphabet: str, letter: str) -> list[Outline]:
    """Drawings, by mouse, of the character that has the letter's place in another alphabet or in Latin."""
    words = [word for word in ink.words("omniglot") if word.startswith(f"{alphabet}/")]
    word = words[ascii_lowercase.index(letter.lower()) % len(words)]
    return _fitted_all(ink.drawings("omniglot", word), letter.lower() if alphabet == "Latin" else "X")


@cache
def alphabets(ink: OpenInk) -> list[str]:
    return sorted({word.partition("/")[0] for word in ink.words("omniglot")})


def sampled(polyline: Points) -> Points:
    """With points about `STEP` apart. Its corners are kept."""
    counts = np.ceil(np.abs(np.diff(polyline)) / STEP).astype(int)
    places = np.concatenate(([0], counts.cumsum()))
    points: Points = np.interp(np.arange(places[-1] + 1), places, polyline)
    return points


def rezoned(stroke: Points, old: Sequence[float], new: Sequence[float]) -> Points:
    """A small letter's stroke with another x-height and descent."""
    before, after = ((-2, -1, -x_height, 0, descent, descent + 1) for x_height, descent in (old, new))
    moved: Points = stroke.real + 1j * np.interp(stroke.imag, before, after)
    return moved


def _polyline(text: str) -> Points:
    points: Points = np.array([point.split(",") for point in text.split()], float) @ (0.1, -0.1j)
    return points


def _stand_in(character: str) -> str:
    return ascii_lowercase[ord(character) % len(ascii_lowercase)]


def _from_left(strokes: Outline) -> Outline:
    left = min(stroke.real.min() for stroke in strokes)
    return [stroke - left for stroke in strokes]


@cache
def _font(name: str) -> dict[str, Outline]:
    glyphs = {}
    zones = [height / _FONT_CAP_HEIGHT for height in _FONT_ZONES[name]]
    for key, glyph in HersheyFonts(load_default_font=name).all_glyphs.items():
        parts = [
            (np.array(part) @ (1, 1j) - _FONT_BASE_LINE * 1j) / _FONT_CAP_HEIGHT for part in glyph.strokes
        ]
        # The fonts draw a dot as a tiny ring.
        parts = [part[:2] if abs(bounds([part])[1]) < _DOT_SIZE else part for part in parts]
        if key in {"futural": _BOWL_FIRST, "cursive": "ij", "greek": ""}[name]:
            parts.reverse()
        if key.islower():
            width = 1.1 if name == "cursive" else X_HEIGHT / zones[0]
            parts = [stretched(rezoned(part, zones, (X_HEIGHT, DESCENT)), width) for part in parts]
        if parts:
            glyphs[key] = _from_left([sampled(part) for part in parts])
    return glyphs


def _by(ink: OpenInk, source: str, word: str, writer: int) -> list[Outline]:
    writers = ink.writers(source, word)
    return ink.drawings(source, word, writers[writer % len(writers)])


@cache
def _symbols(ink: OpenInk, character: str) -> list[Outline]:
    """Less those of unusual proportions or with extra strokes, which are often something else."""
    drawings = ink.drawings("detexify", SYMBOLS[character][0])
    diagonals = [float(np.angle(bounds(drawing)[1])) for drawing in drawings]
    usual_diagonal, usual_count = median(diagonals), median(map(len, drawings))
    usual = [
        drawing
        for drawing, diagonal in zip(drawings, diagonals, strict=True)
        if abs(diagonal - usual_diagonal) < 0.3 and len(drawing) <= usual_count + 1
    ]
    return _fitted_all(usual, character)


def _fitted_all(drawings: list[Outline], character: str) -> list[Outline]:
    return [_fitted(drawing, *_reach(character, len(drawing))) for drawing in drawings]


def _reach(character: str, strokes: int) -> tuple[float, float]:
    """The heights of a character's foot and top above the base line."""
    if character in SYMBOLS:
        return SYMBOLS[character][1:]
    if not character.islower():
        return 0, 1
    foot = -DESCENT if character in DESCENDERS else -0.3 if character == "f" else 0
    has_dot = character in "ij" and strokes > 1
    return foot, 1 if character in ASCENDERS else 0.9 if has_dot else X_HEIGHT


def _fitted(drawing: Outline, foot: float, top: float) -> Outline:
    centre, extent = bounds(drawing)
    down = (top - foot) / max(extent.imag, 0.1 * extent.real)
    across = min(down, _MAX_WIDTH / max(extent.real, 0.1 * extent.imag))
    down = min(down, 1.4 * across)  # a wide glyph is squeezed, but only so far
    strokes = [stretched(stroke - centre, across / down) * down - 0.5j * (top + foot) for stroke in drawing]
    return _from_left([evenly(stroke, int(distances(stroke)[-1] / STEP * 1.3) + 2) for stroke in strokes])
