"""Made-up words and formulas for synthetic handwriting. They need only look like language."""

from bisect import bisect
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import TypeVar

from numpy.random import Generator

_Choice = TypeVar("_Choice")

_CONSONANTS = "tttnnnsssrrrlllddhhccmmppffggbbwyvkxjqz"
_VOWELS = "eeeeaaaoooiiiuuy"
_VARIABLES = "abcfiijkmnnrtvxxyz"
_OPERATORS = "====++--<>*/:%"
_SHORT_WORDS = "the the of to and a a in is it I if on or at for not no so we be all that to do let with"
_LABELS = (
    "1 1 1 0 0 n n N N M m * yes no Yes No YES NO Y y oui non T F true false ok else a b c x A B C S 2 3"
)
_TOKENS = "ID OK IO TO IT to of it if no on at x1 q0 A1 10 100 11 01 i++ No. e.g. OUT CPU End I/O"
# In these patterns, W stands for a word, V for a variable and D for a number.
_LABEL_PATTERNS = "V V D D V>D V<D V=D V=V VD V,V D..V W"
_QUANTITIES = "D D D D D.D D,D D/D D:D D% $D -D (D) D-D DV #D D, 0.D D00"
_CODE = (
    "if (V < D) {|for V in W:|while (V != V)|W = W(V, V);|V[V] = V[V+1];|return W;|}|} else {|W_W = D|V++;|"
    'W.W()|def W(V):|// W W|V := V * D|W → W|W: [D, D]|<W>|end|W("W")|V == V && !V|{ V : V > D }|W.W_W += 1'
)


def phrase(rng: Generator, length: int) -> str:
    """About `length` characters."""
    text = _formula(rng, length) if length > 2 and rng.random() < 0.42 else _words(rng, length)
    case = rng.random()
    return text.upper() if case < 0.15 else text.capitalize() if case < 0.55 else text


def _words(rng: Generator, length: int) -> str:
    if length <= 2 and rng.random() < 0.25:
        return number(rng, length)
    first = length if length < 7 else int(rng.integers(3, 8))
    word = _word(rng, first)
    return f"{word} {_words(rng, length - first - 1)}" if length > first + 1 else word


def _word(rng: Generator, length: int) -> str:
    letters, is_vowel = "", rng.random() < 0.3
    for _ in range(length):
        letters += one_of(_VOWELS if is_vowel else _CONSONANTS, rng)
        is_vowel = rng.random() < (0.15 if is_vowel else 0.7)
    return letters


def _formula(rng: Generator, length: int) -> str:
    text, space = _term(rng), " " * int(rng.random() < 0.5)
    operator = "=" if rng.random() < 0.6 else one_of(_OPERATORS, rng)
    while len(text) < length:
        text += space + operator + space + _term(rng)
        operator = one_of(_OPERATORS, rng)
    return text + one_of("?;.,!", rng) * (rng.random() < 0.15)


def _term(rng: Generator) -> str:
    if rng.random() < 0.3:
        return number(rng, rng.choice([1, 1, 1, 2, 3]))
    name = one_of(_VARIABLES, rng) if rng.random() < 0.7 else _word(rng, rng.choice([1, 3, 4]))
    name = name.upper() if rng.random() < 0.35 else name
    opening, closing = (("(", ")"), ("[", "]"))[rng.integers(2)]
    return name + opening + _word(rng, 1) + closing if rng.random() < 0.2 else name


def number(rng: Generator, digits: int) -> str:
    return "".join(one_of("0001112234567889", rng) for _ in range(digits))


def plain_word(rng: Generator) -> str:
    return _word(rng, 2 + int(rng.binomial(12, 0.3)))


def prose_word(rng: Generator) -> str:
    """With the capitals and punctuation of running text."""
    text = one_of(_SHORT_WORDS.split(), rng) if rng.random() < 0.35 else plain_word(rng)
    text = weighted({text.upper(): 3, text.capitalize(): 15, text: 82}, rng)
    if rng.random() < 0.78:
        return text
    frames = (
        "_,",
        "_,",
        "_,",
        "_.",
        "_.",
        "_.",
        "_:",
        "_;",
        "_?",
        "_!",
        '"_"',
        "(_)",
        "_'s",
        "_-",
        "_…",
        "_/",
    )
    return quantity(rng) if rng.random() < 0.12 else one_of(frames, rng).replace("_", text)


def token(rng: Generator) -> str:
    """A word or the like, of two characters or more."""
    word = plain_word(rng)
    digits, short = number(rng, int(rng.integers(2, 5))), one_of(_TOKENS.split(), rng)
    return weighted({word: 45, word.capitalize(): 25, word.upper(): 12, digits: 7, short: 11}, rng)


def label(rng: Generator) -> str:
    if rng.random() < 0.7:
        return one_of(_LABELS.split(), rng)
    return _filled(one_of(_LABEL_PATTERNS.split(), rng), rng)


def quantity(rng: Generator) -> str:
    return _filled(one_of(_QUANTITIES.split(), rng) + "D" * (rng.random() < 0.3), rng)


def code_line(rng: Generator) -> str:
    return _filled(one_of(_CODE.split("|"), rng), rng)


def _filled(pattern: str, rng: Generator) -> str:
    fillers = {
        "W": lambda: _word(rng, int(rng.integers(2, 7))),
        "V": lambda: one_of(_VARIABLES, rng),
        "D": lambda: number(rng, int(rng.choice([1, 1, 2]))),
    }
    return "".join(fillers[each]() if each in fillers else each for each in pattern)


def one_of(choices: Sequence[str], rng: Generator) -> str:
    return choices[int(rng.random() * len(choices))]


def weighted(weights: Mapping[_Choice, float], rng: Generator) -> _Choice:
    totals = list(accumulate(weights.values()))
    return list(weights)[bisect(totals, rng.random() * totals[-1])]
