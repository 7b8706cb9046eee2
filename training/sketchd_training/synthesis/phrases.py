"""Made-up words and formulas for synthetic handwriting. They need only look like language."""

from numpy.random import Generator

_CONSONANTS = "tttnnnsssrrrlllddhhccmmppffggbbwyvkxjqz"
_VOWELS = "eeeeaaaoooiiiuuy"
_VARIABLES = "abcfiijkmnnrtvxxyz"
_OPERATORS = "====++--<>*/:%"


def phrase(rng: Generator, length: int) -> str:
    """About `length` characters."""
    text = _formula(rng, length) if length > 2 and rng.random() < 0.42 else _words(rng, length)
    case = rng.random()
    return text.upper() if case < 0.15 else text.capitalize() if case < 0.55 else text


def _words(rng: Generator, length: int) -> str:
    if length <= 2 and rng.random() < 0.25:
        return _number(rng, length)
    first = length if length < 7 else int(rng.integers(3, 8))
    word = _word(rng, first)
    return f"{word} {_words(rng, length - first - 1)}" if length > first + 1 else word


def _word(rng: Generator, length: int) -> str:
    letters, is_vowel = "", rng.random() < 0.3
    for _ in range(length):
        letters += _one_of(_VOWELS if is_vowel else _CONSONANTS, rng)
        is_vowel = rng.random() < (0.15 if is_vowel else 0.7)
    return letters


def _formula(rng: Generator, length: int) -> str:
    text, space = _term(rng), " " * int(rng.random() < 0.5)
    operator = "=" if rng.random() < 0.6 else _one_of(_OPERATORS, rng)
    while len(text) < length:
        text += space + operator + space + _term(rng)
        operator = _one_of(_OPERATORS, rng)
    return text + _one_of("?;.,!", rng) * (rng.random() < 0.15)


def _term(rng: Generator) -> str:
    if rng.random() < 0.3:
        return _number(rng, rng.choice([1, 1, 1, 2, 3]))
    name = _one_of(_VARIABLES, rng) if rng.random() < 0.7 else _word(rng, rng.choice([1, 3, 4]))
    name = name.upper() if rng.random() < 0.35 else name
    opening, closing = (("(", ")"), ("[", "]"))[rng.integers(2)]
    return name + opening + _word(rng, 1) + closing if rng.random() < 0.2 else name


def _number(rng: Generator, digits: int) -> str:
    return "".join(_one_of("0001112234567889", rng) for _ in range(digits))


def _one_of(characters: str, rng: Generator) -> str:
    return characters[rng.integers(len(characters))]
