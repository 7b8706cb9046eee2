"""Synthetic handwriting of the kinds that fill real notes. Capitals are 1 high, and ink is centred on 0."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from sketchd_training.synthesis import phrases
from sketchd_training.synthesis.blocks import Block, column, row, together
from sketchd_training.synthesis.curves import Outline, bow, spread_between
from sketchd_training.synthesis.formulas import Formulas, rule
from sketchd_training.synthesis.glyphs import sampled
from sketchd_training.synthesis.handwriting import Penmanship
from sketchd_training.synthesis.phrases import one_of, weighted

Kind = Callable[[Penmanship, Generator, int], Block]

_BULLETS = ("-", "-", "-", "—", "•", "•", "·", "∘", "∘", "o", "→", "⇒", "*", ">", "+", "#.", "#)", "(#)")


def passage(penmanship: Penmanship, rng: Generator, strokes: int) -> Outline:
    """About that many strokes, of a random kind. One that runs far over is left unfinished."""
    kind = weighted({kind: weight for kind, (weight, span) in KINDS.items() if strokes in span}, rng)
    return penmanship.traced(kind(penmanship, rng, strokes).strokes[: int(1.4 * strokes) + 4], rng)


def word(penmanship: Penmanship, rng: Generator) -> Outline:
    """A word or short token of two characters or more."""
    return penmanship.write([phrases.token(rng)], rng)


def label(penmanship: Penmanship, rng: Generator) -> Outline:
    """What people write beside a connector or in a small node."""
    return penmanship.write([phrases.label(rng)], rng)


def _prose(penmanship: Penmanship, rng: Generator, strokes: int) -> Block:
    case = str.upper if rng.random() < 0.12 else str
    return _wrapped(penmanship, rng, strokes, lambda: case(phrases.prose_word(rng)))


def _tokens(penmanship: Penmanship, rng: Generator, strokes: int) -> Block:
    return _wrapped(penmanship, rng, strokes, lambda: phrases.token(rng))


def _numbers(penmanship: Penmanship, rng: Generator, strokes: int) -> Block:
    return _wrapped(penmanship, rng, strokes, lambda: phrases.quantity(rng))


def _heading(penmanship: Penmanship, rng: Generator, strokes: int) -> Block:
    """With prose beneath, if there are strokes to spare."""
    case = str.upper if rng.random() < 0.6 else str.capitalize
    count = min(strokes, int(rng.integers(6, 28)))
    title = _line(penmanship, rng, count, np.inf, lambda: case(phrases.plain_word(rng)))
    title = _marked(title, rng) if rng.random() < 0.6 else title
    if strokes - len(title) < 6:
        return title
    body = _prose(penmanship, rng, strokes - len(title))
    return column([title.scaled(rng.uniform(1, 1.8)), body], rng.uniform(1.8, 2.8))


def _list(penmanship: Penmanship, rng: Generator, strokes: int) -> Block:
    bullet, gap, length = one_of(_BULLETS, rng), rng.uniform(0.3, 1.4), spread_between(rng, 4, 25)

    def item(place: int, spare: int) -> Block:
        mark = penmanship.word(bullet.replace("#", str(place + 1)), rng)
        count = min(spare, int(length * rng.uniform(0.4, 1.6)))
        text = _line(penmanship, rng, count, np.inf, lambda: phrases.prose_word(rng))
        return row([mark, text], [0, gap]).moved(1.5 * (rng.random() < 0.12))

    return _lines(rng, strokes, item)


def _code(penmanship: Penmanship, rng: Generator, strokes: int) -> Block:
    return _lines(
        rng,
        strokes,
        lambda *_: penmanship.line(phrases.code_line(rng), rng).moved(1.5 * int(rng.integers(3))),
    )


def _equations(penmanship: Penmanship, rng: Generator, strokes: int) -> Block:
    formulas, length = Formulas(penmanship, rng), int(rng.integers(15, 60))

    def line(_: int, spare: int) -> Block:
        parts = [formulas.equation(min(spare, length))]
        if spare > 12 and rng.random() < 0.2:
            parts.insert(int(rng.integers(2)), penmanship.word(phrases.prose_word(rng), rng))
        if rng.random() < 0.06:
            parts[-1] = _marked(parts[-1], rng)
        return row(parts, [0, 1])

    return _lines(rng, strokes, line)


def _spaced(penmanship: Penmanship, rng: Generator, strokes: int) -> Block:
    """A few characters far apart, such as "x + y" or "1 0 0"."""
    gap = spread_between(rng, 0.4, 1.8)
    if rng.random() < 0.6:
        return Formulas(penmanship, rng, gap).equation(max(strokes, 4))
    characters = one_of(("01", "0123456789", "abcxyzmnpo", "ABCDEHILNOTVXYZ"), rng)
    cells = [penmanship.word(one_of(characters, rng), rng) for _ in range(max(2, int(strokes / 1.4)))]
    return row(cells, gap * rng.uniform(0.7, 1.3, len(cells)))


def _formula(method: Callable[[Formulas, int], Block]) -> Kind:
    return lambda penmanship, rng, strokes: method(Formulas(penmanship, rng), strokes)


def _wrapped(penmanship: Penmanship, rng: Generator, strokes: int, words: Callable[[], str]) -> Block:
    width = spread_between(rng, 6, 35)
    return _lines(rng, strokes, lambda _, spare: _line(penmanship, rng, spare, width, words))


def _lines(rng: Generator, strokes: int, line: Callable[[int, int], Block]) -> Block:
    """`line` is given its place and the strokes that are left."""
    lines = [line(0, strokes)]
    while (spare := strokes - sum(map(len, lines))) > 1:
        lines.append(line(len(lines), spare).moved(rng.normal(0, 0.25)))
    return column(lines, spread_between(rng, 1.35, 2.7))


def _line(
    penmanship: Penmanship, rng: Generator, strokes: int, width: float, words: Callable[[], str]
) -> Block:
    """Words until the strokes or the width are used up."""
    blocks: list[Block] = []
    while not blocks or (sum(map(len, blocks)) < strokes and sum(each.width + 1 for each in blocks) < width):
        block = penmanship.word(words(), rng)
        blocks.append(_marked(block, rng) if len(block) > 2 and rng.random() < 0.02 else block)
    return row(blocks, penmanship.word_spacing * rng.uniform(0.6, 1.4, len(blocks)))


def _marked(text: Block, rng: Generator) -> Block:
    """Underlined, struck out or scribbled over."""
    left, right = text.left - rng.uniform(-0.05, 0.4), text.right + rng.uniform(0.1, 0.6)
    style = rng.random()
    if style < 0.1:
        turns = int(rng.integers(3, 9))
        zigzag = (
            np.resize([left, right], turns) + rng.normal(0, 0.15, turns) - 1j * rng.uniform(0, 0.7, turns)
        )
        return together(text, Block.of([sampled(zigzag)]))
    if style < 0.18:
        slash = bow(complex(left, text.bottom), complex(right, text.top), rng.normal(0, 0.04))
        return together(text, Block.of([sampled(slash)]))
    level = rng.uniform(-0.45, -0.25) if style < 0.35 else max(text.bottom - 0.3, 0) + rng.uniform(0.15, 0.45)
    count = 2 if rng.random() < 0.15 else 1
    return together(text, *(rule(left, right, level + 0.2 * place, rng) for place in range(count)))


_ANY = 10**6
# Each kind's weight, and the numbers of strokes that suit it.
KINDS: dict[Kind, tuple[float, range]] = {
    _prose: (24, range(_ANY)),
    _tokens: (6, range(40)),
    _numbers: (4, range(60)),
    _heading: (7, range(4, _ANY)),
    _list: (10, range(6, _ANY)),
    _code: (6, range(10, _ANY)),
    _equations: (32, range(3, _ANY)),
    _spaced: (13, range(16)),
    _formula(Formulas.fraction): (7, range(3, 45)),
    _formula(Formulas.root): (3, range(2, 25)),
    _formula(Formulas.matrices): (8, range(6, _ANY)),
    _formula(Formulas.cases): (2, range(12, 70)),
    _formula(Formulas.column_sum): (2, range(10, 50)),
}
