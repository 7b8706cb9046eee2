"""How likely each character is after some text, which lets a common word win over one that is a letter off.

A run of letters is a word from an English list, or else any spelling at all, so that names and other
languages can be read. Digits and signs are only told apart by kind. Text is folded: see spelling.py.
"""

import re
from bisect import bisect_left
from functools import lru_cache
from importlib.resources import files
from string import ascii_lowercase

import numpy as np

from sketchd.text.ctc import BLANK

# These were chosen on the writers who guide `benchmarks/words.py`. More weight helps words, and harms code.
_WEIGHT = 0.7  # the power to which probabilities are raised, since the network knows some English too
_BONUS = 6  # for each character, or the shortest text would always be the likeliest
_UNLISTED = 0.05  # the share of words that are not in the list
_FLATTENING = 0.7  # the power to which counts are raised: labels hold fewer words like "the" than prose does
_LETTER_COUNT = 3e9  # for a lone letter, such as a variable: about the count of "you"

_LETTERS = ascii_lowercase + "ßæðøþđħıłœ"  # the Latin letters that are left when accents are taken off
_MAX_WORD = 30  # letters that are looked back on: more than any listed word has
_KINDS = {
    "letter": re.compile(f"[{_LETTERS}]"),
    "digit": re.compile("[0-9]"),
    "space": re.compile(r" |\Z"),  # or either end of the line
    "sign": re.compile("[!-~]"),
    "other": re.compile("(?s)."),
}
# Rough chances of one character of each kind, in the order of `_KINDS`, after one of this kind. A letter's is
# for a word to begin. Other scripts are unlikely to begin, but likely to go on.
_FOLLOWING = {
    "letter": (0, 0.005, 0.6, 0.02, 0.0003),
    "digit": (0.1, 0.06, 0.5, 0.02, 0.0003),
    "space": (0.75, 0.02, 0.1, 0.004, 0.0003),
    "sign": (0.5, 0.04, 0.4, 0.01, 0.0003),
    "other": (0.1, 0.02, 0.4, 0.01, 0.05),
}
_EDGE, _RARE = 26, 27  # the codes, after those of a to z, for either end of a word and for any other letter


class Language:
    def __init__(self, counts: dict[str, float]) -> None:
        """`counts` has words of the letters a to z."""
        self._words = sorted(counts)
        weights = np.array([counts[word] for word in self._words]) ** _FLATTENING
        self._shares_before = np.concatenate(([0], np.cumsum(weights / weights.sum())))
        self._trigrams = _trigrams(self._words)
        self._weight = lru_cache(1 << 14)(self._weigh)

    def prior(self, text: str, character: str) -> float:
        """The weight of this character after this text. See `ctc.Prior`."""
        return self._weight(_last_word(text[-_MAX_WORD:]) or text[-1:], character)

    def listed_letters(self, text: str) -> int:
        """How many of its letters are in listed words. A lone letter is no evidence of a word."""
        words = re.findall(f"[{_LETTERS}]{{2,}}", text)
        return sum(len(word) for word in words if self._listed_share(word, word + " "))

    def probability(self, before: str, character: str) -> float:
        """`before` is the word so far, or else the last character."""
        word, kind = _last_word(before), _kind(character)
        following = dict(zip(_KINDS, _FOLLOWING[_kind(before[-1:])], strict=True))[kind]
        if kind == "letter":
            return self._begins(word + character) / self._begins(word) * (1 if word else following)
        return following * (self._is(word) / self._begins(word) if word else 1)

    def _weigh(self, before: str, character: str) -> float:
        return float(self.probability(before, character) ** _WEIGHT * (1 if character == BLANK else _BONUS))

    def _begins(self, letters: str) -> float:
        """The probability that a word begins with these."""
        return self._mixed(self._listed_share(letters, letters + "~"), _codes(letters))

    def _is(self, letters: str) -> float:
        return self._mixed(self._listed_share(letters, letters + " "), [*_codes(letters), _EDGE])

    def _mixed(self, listed: float, codes: list[int]) -> float:
        spelt = 1.0
        for trigram in zip([_EDGE, _EDGE, *codes], [_EDGE, *codes], codes, strict=False):
            spelt *= self._trigrams.item(trigram)
        return (1 - _UNLISTED) * listed + _UNLISTED * spelt

    def _listed_share(self, first: str, stop: str) -> float:
        """Of the words from `first` up to `stop`, in alphabetical order."""
        shares, words = self._shares_before, self._words
        return float(shares[bisect_left(words, stop)] - shares[bisect_left(words, first)])


def english() -> Language:
    """From SymSpell's list of 82,000 words, with their counts in Google Books."""
    counts: dict[str, float] = {}
    for line in (files("symspellpy") / "frequency_dictionary_en_82_765.txt").read_text("utf-8").splitlines():
        word, count = line.split()
        counts.setdefault(word.partition("'")[0], float(count))  # an apostrophe ends a run of letters
    for letter in ascii_lowercase:
        counts.setdefault(letter, _LETTER_COUNT)
    return Language(counts)


def _trigrams(words: list[str]) -> np.ndarray:
    """The probability of each code after each two, mixed with that after one and after none."""
    codes = np.frombuffer("{{".join(["", *words, ""]).encode(), np.uint8) - ord("a")  # "{" follows "z"
    size = _RARE + 1
    places = np.ravel_multi_index((codes[:-2], codes[1:-1], codes[2:]), (size,) * 3)
    counts = np.bincount(places, minlength=size**3).reshape((size,) * 3) + 0.01
    counts[:, _EDGE, _EDGE] = 0.01  # these only join the words
    orders = (0.7, counts), (0.2, counts.sum(axis=0)), (0.09, counts.sum(axis=(0, 1))), (0.01, np.ones(size))
    return np.asarray(sum(share * each / each.sum(axis=-1, keepdims=True) for share, each in orders))


def _codes(letters: str) -> list[int]:
    return [min(ord(letter) - ord("a"), _RARE) for letter in letters]


def _last_word(text: str) -> str:
    return text[len(text.rstrip(_LETTERS)) :]


def _kind(character: str) -> str:
    return next(kind for kind, pattern in _KINDS.items() if pattern.match(character))
