"""Case and accents. The search ignores both, so that "Café" is the listed word "cafe". They are then put back
from what the network saw, and the word list has no say in them.
"""

import math
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import groupby

from sketchd.text.ctc import Frame

# The weight of a word like "inPut", against one in small letters, capitals or with a capital.
_ODD_CASE = 0.003
# The weight of an accented letter against the plain one, since dots and bars can pass for accents.
_ACCENT = 0.5
_NEGLIGIBLE = 1e-4  # the probability of a form that the network did not offer
_TYPOGRAPHIC = str.maketrans("\u2018\u2019\u201c\u201d\u2013\u2014\u2212", "''\"\"---")


@cache
def fold(character: str) -> str:
    """In small letters, and without its accent if it is Latin."""
    base = unicodedata.normalize("NFD", character)[:1]
    return (base if base.isascii() and base.isalpha() else character).lower()


@cache
def plain(character: str) -> str:
    """As a keyboard has it. A pen makes no difference between these forms of quotes, dashes and letters."""
    if character and unicodedata.east_asian_width(character) == "F":
        return unicodedata.normalize("NFKC", character)[-1]
    return character.translate(_TYPOGRAPHIC)


def folded(frame: Frame) -> Frame:
    merged: defaultdict[str, float] = defaultdict(float)
    for character, probability in frame.items():
        merged[fold(character)] += probability
    return dict(merged)


def unfolded(text: str, frames: Sequence[Frame]) -> tuple[str, float]:
    """The text with its case and accents, and the accents' probability. Each character has one frame."""
    forms = [
        {form: probability for form, probability in frame.items() if fold(form) == character}
        for character, frame in zip(text, frames, strict=True)
    ]
    letters, shares = zip(*map(_accented, forms), strict=True)
    words = groupby(zip(letters, forms, strict=True), key=lambda pair: pair[0].isalpha())
    return "".join(_cased(*zip(*word, strict=True)) for _, word in words), math.prod(shares)


def _accented(forms: Frame) -> tuple[str, float]:
    """The likeliest small letter among these forms of one, and its share."""
    weights: defaultdict[str, float] = defaultdict(float)
    for form, probability in forms.items():
        weights[form.lower()] += probability * (1 if form.isascii() else _ACCENT)
    letter = max(weights, key=weights.__getitem__)
    return letter, weights[letter] / sum(weights.values())


def _cased(letters: Sequence[str], forms: Sequence[Frame]) -> str:
    """Alone, letters like "s" and "o" look the same in either case, so the word decides."""

    def log_weight(word: Sequence[str]) -> float:
        return sum(math.log(each.get(letter, _NEGLIGIBLE)) for letter, each in zip(word, forms, strict=True))

    capitals = [letter.upper() if letter.upper().lower() == letter else letter for letter in letters]
    usual = max(letters, [capitals[0], *letters[1:]], capitals, key=log_weight)
    seen = [
        capital if each.get(capital, 0) > each.get(small, 0) else small
        for small, capital, each in zip(letters, capitals, forms, strict=True)
    ]
    return "".join(seen if log_weight(seen) + math.log(_ODD_CASE) > log_weight(usual) else usual)
