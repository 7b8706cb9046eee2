"""Made-up mathematics, laid out as people write it. It need only look right."""

# ruff: noqa: RUF001 - the Greek letters and signs are meant

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from sketchd_training.synthesis.blocks import Block, column, row, together
from sketchd_training.synthesis.curves import bounds, bow, scatter, spread_between, stretched
from sketchd_training.synthesis.glyphs import sampled
from sketchd_training.synthesis.handwriting import Penmanship
from sketchd_training.synthesis.phrases import number, one_of, weighted

_AXIS = -0.4  # the height of minus signs and fraction bars
_VARIABLES = "xxxxxxx11yyyzzaaabbccnnmkijtrpqfuvedhlosABCDEFHILMNOPRSTVXYααβγδεηθθλμππρστφωΓΔΩΦ∂∇∞∅"
_OPERATORS = "++++++++------···××*/,,±÷∘∪∩∧∨⊕|"
_RELATIONS = "================<<>>≤≤≥≠≈≡~∈⊂→→⇒⇒⇔↦←⊢:"
_FUNCTIONS = ("sin", "cos", "tan", "log", "ln", "exp", "max", "det", "f", "f", "g", "P", "O", "T")
_BRACKETS = ("()", "()", "()", "()", "()", "[]", "[]", "{}", "||", "||", "⟨⟩")


def rule(left: float, right: float, y: float, rng: Generator) -> Block:
    """A bar or an underline, drawn freehand."""
    rise = rng.normal(0, 0.025) * min(right - left, 4)
    depth = rng.normal(0, 0.02) * min(1, 3 / (right - left))
    return Block.of([sampled(bow(complex(left, y + rise), complex(right, y - rise), depth))])


class Formulas:
    """One writer's formulas. Each method is given about how many strokes it may spend."""

    def __init__(self, penmanship: Penmanship, rng: Generator, gap: float | None = None) -> None:
        self._penmanship, self._rng = penmanship, rng
        self._gap = gap or spread_between(rng, 0.15, 1.1)  # beside an operator
        self._script_size = rng.uniform(0.45, 0.8)
        self._bar_place = int(rng.choice([0, 1, 1, 1, 1, 2]))  # among a fraction's three parts
        self._sign_size = spread_between(rng, 0.55, 1.7)

    def equation(self, strokes: int) -> Block:
        if strokes < 6 or self._rng.random() < 0.25:
            return self.expression(strokes)
        first = self.expression(int(strokes * self._rng.uniform(0.05, 0.5)))
        return self._row([first, self._sign(_RELATIONS), self.expression(strokes - len(first) - 2)])

    def expression(self, strokes: int) -> Block:
        parts = [self._sign("-")] if self._rng.random() < 0.1 else []
        parts.append(self._term(strokes))
        while (spare := strokes - sum(map(len, parts))) > 1:
            if self._rng.random() < 0.3:
                parts[-1] = self._row([parts[-1], self._term(spare)], 0.5)
            elif self._rng.random() < 0.06:
                parts += [self._sign("+,"), self._text("…")]
            else:
                parts += [self._sign(_OPERATORS), self._term(spare - 2)]
        return self._row(parts)

    def fraction(self, strokes: int) -> Block:
        rng, size = self._rng, self._rng.uniform(0.7, 1)
        upper = self.expression(int(strokes * rng.uniform(0, 0.7))).scaled(size)
        lower = self.expression(int((strokes - len(upper)) * rng.uniform(0.2, 1))).scaled(size)
        bar = rule(
            0, max(upper.width, lower.width) * rng.uniform(0.9, 1.2) + rng.uniform(0.1, 0.9), _AXIS, rng
        )
        clearance = 0.3 + 0.8 * min(self._gap, 1)
        parts = [upper.above(bar, rng.uniform(0, clearance)), lower.below(bar, rng.uniform(0, clearance))]
        parts = [part.moved(rng.normal(0, 0.05) * bar.width) for part in parts]
        if bar.width > 3 and rng.random() < 0.12:  # the bar proved too short, and was made longer
            first, second = np.array_split(bar.strokes[0], [int(len(bar.strokes[0]) * rng.uniform(0.4, 0.8))])
            bar = Block.of([first])
            parts.append(Block.of([second + scatter(rng, 0.06)]))
        parts.insert(self._bar_place, bar)
        return together(*parts)

    def root(self, strokes: int) -> Block:
        rng = self._rng
        inner = self.expression(strokes - 1)
        if strokes > 6 and rng.random() < 0.3:
            inner = self._row([self._atom(), self._sign("+"), self.root(strokes - 5)])
        top, foot = inner.top - rng.uniform(0.15, 0.5), inner.bottom + rng.uniform(-0.1, 0.3)
        corner = complex(inner.left - rng.uniform(0.05, 0.4), top)
        point = complex(corner.real - rng.uniform(0, 0.35), foot)
        start = point - complex(rng.uniform(0.15, 0.45), (foot - top) * rng.uniform(0.25, 0.7))
        lead = [start - 0.25 + 0.1j] if rng.random() < 0.3 else []
        bar = rule(corner.real, inner.right + rng.uniform(0, 0.5), top, rng).strokes[0]
        tick = sampled(np.array([*lead, start, point, bar[0]]))
        if rng.random() < 0.25:
            bar = sampled(np.append(bar, bar[-1] + 0.3j))
        if rng.random() < 0.15:
            return together(Block.of([tick]), inner, Block.of([bar]))
        sign = Block.of([tick, bar] if rng.random() < 0.15 else [np.append(tick, bar)])
        if rng.random() < 0.12:
            sign = together(sign, self._small(one_of("334n", rng)).centred_on(start - 0.5j))
        return together(sign, inner) if rng.random() < 0.85 else together(inner, sign)

    def matrix(self, strokes: int) -> Block:
        rng = self._rng
        cost = int(rng.choice([1, 1, 1, 3, 6])) if strokes > 24 else 1
        rows = int(np.clip(round((strokes / cost) ** 0.5 * rng.uniform(0.6, 1.3)), 2, 7))
        columns = int(np.clip(strokes / cost / rows / 1.2, 1, 8))
        entries = one_of(("01", "0001", "0123456789", "00112-", "00abcdx", "0001…⋮"), rng)
        cells = [self._cell(entries) if cost == 1 else self.expression(cost) for _ in range(rows * columns)]
        across = max(cell.width for cell in cells) + spread_between(rng, 0.4, 2.2)
        down = max(cell.height for cell in cells) + spread_between(rng, 0.2, 1.2)
        places = [complex(x * across, y * down) for y in range(rows) for x in range(columns)]
        if rng.random() < 0.25:
            places.sort(key=lambda place: place.real)
        slips = rng.normal(0, 0.1, (len(cells), 2)) @ (1, 1j)
        grid = together(*(cell.centred_on(at) for cell, at in zip(cells, places + slips, strict=True)))
        grid = grid.centred_on(_AXIS * 1j)
        return self._bracketed(grid, one_of(("()", "[]", "[]", "||"), rng)) if rng.random() < 0.75 else grid

    def matrices(self, strokes: int) -> Block:
        parts = [self._atom(), self._sign("=")] if strokes > 10 and self._rng.random() < 0.5 else []
        parts.append(self.matrix(min(strokes, int(self._rng.integers(10, 80)))))
        while (spare := strokes - sum(map(len, parts))) > 8:
            parts += [self._sign("=·+×→"), self.matrix(min(spare, 50))]
        return self._row(parts)

    def cases(self, strokes: int) -> Block:
        """Equations behind a tall brace."""
        count = int(self._rng.integers(2, 4))
        lines = column([self.equation(strokes // count) for _ in range(count)], self._rng.uniform(1.5, 2.3))
        brace = self._tall("{", lines)
        return together(brace, lines.after(brace, 0.3))

    def column_sum(self, strokes: int) -> Block:
        rng, lines = self._rng, list[Block]()
        while not lines or sum(map(len, lines)) < strokes:
            count = int(rng.integers(3, 6))
            for place in range(count):
                sign = one_of("+-×", rng) + " " if place == count - 2 else ""
                line = self._penmanship.line(sign + number(rng, int(rng.integers(2, 5))), rng)
                line = line.moved(-line.right)
                if sign or (place == count - 1 and rng.random() < 0.3):
                    line = together(
                        line, rule(line.left - rng.random(), rng.random(), line.bottom + 0.25, rng)
                    )
                lines.append(line)
        return column(lines, rng.uniform(1.3, 1.9))

    def _term(self, strokes: int) -> Block:
        # Each kind, with its weight and the fewest strokes that it needs.
        kinds: list[tuple[Callable[[int], Block], float, int]] = [
            (lambda _: self._atom(), 4, -1000),
            (self._scripted, 3, 2),
            (self._accented, 0.6, 2),
            (self.root, 0.9, 2),
            (self.fraction, 2.2, 3),
            (self._group, 1.7, 4),
            (self._function, 1.3, 4),
            (self._big_operator, 0.9, 5),
            (self._limit, 0.25, 8),
            (self._underbraced, 0.2, 9),
        ]
        kind = weighted({kind: weight for kind, weight, least in kinds if strokes >= least}, self._rng)
        return kind(min(strokes, int(self._rng.integers(5, 40))))

    def _atom(self) -> Block:
        rng = self._rng
        digits = number(rng, int(rng.choice([1, 1, 1, 1, 2, 2, 3])))
        atom = self._text(digits if rng.random() < 0.4 else one_of(_VARIABLES, rng))
        return atom.scaled(spread_between(rng, 0.75, 1.55))

    def _cell(self, entries: str) -> Block:
        return self._text(one_of(entries, self._rng).replace("-", "-1"))

    def _scripted(self, strokes: int, base: Block | None = None) -> Block:
        rng, base = self._rng, base or self._text(one_of(_VARIABLES, self._rng))
        parts = [base]
        for side in one_of(("^", "^", "^", "_", "_", "_", "_^"), rng):
            is_long = strokes > 5 and rng.random() < 0.25
            script = self.expression(4) if is_long else self._text(one_of("2222001113nnijkxT'", rng))
            if is_long and rng.random() < 0.3:
                script = self.fraction(strokes - 2)
            script = script.scaled(self._script_size).after(base, rng.uniform(0, 0.1 + 0.5 * self._gap))
            level = (
                base.top - rng.uniform(-0.1, 0.6) if side == "^" else base.bottom + rng.uniform(-0.1, 0.45)
            )
            parts.append(script.moved(0, level - script.centre.imag))
        return together(*parts)

    def _accented(self, strokes: int) -> Block:
        rng = self._rng
        base = self.expression(min(strokes - 1, 5)) if rng.random() < 0.2 else self._atom()
        if base.width > 1.2 or rng.random() < 0.4:
            accent = rule(0, base.width + 0.25, 0, rng)
        else:
            accent = self._text(one_of(("^", "^", "→", "→", "→", "~", "·", "··", "="), rng)).scaled(
                rng.uniform(0.6, 0.9)
            )
        return together(base, accent.above(base, rng.uniform(0.1, 0.35)))

    def _group(self, strokes: int) -> Block:
        group = self._bracketed(self.expression(strokes - 2), one_of(_BRACKETS, self._rng))
        return self._scripted(1, group) if self._rng.random() < 0.3 else group

    def _function(self, strokes: int) -> Block:
        name = self._text(one_of(_FUNCTIONS, self._rng))
        argument = self.expression(int((strokes - 4) * self._rng.random()))
        return self._row(
            [name, self._bracketed(argument, "()") if self._rng.random() < 0.7 else argument], 0.6
        )

    def _big_operator(self, strokes: int) -> Block:
        rng, character = self._rng, one_of("∑∑∑∫∫∫∏", self._rng)
        sign = self._text(character).scaled(rng.uniform(1.1, 2.4)).centred_on(_AXIS * 1j)
        if rng.random() < 0.75:
            start = one_of("0a1", rng) if character == "∫" else one_of("ijkn", rng) + "=" + one_of("01", rng)
            lower = self._small(start).below(sign, rng.uniform(0.05, 0.3))
            upper = self._small(one_of("nnN∞b1π", rng)).above(sign, 0.15)
            if rng.random() < 0.35:
                lower, upper = lower.after(sign, 0).moved(0, -0.5), upper.after(sign, 0).moved(0, 0.5)
            sign = together(sign, lower, upper)
        parts = [sign, self.expression(strokes - len(sign))]
        return self._row([*parts, self._text("d" + one_of("xxty", rng))] if character == "∫" else parts)

    def _limit(self, strokes: int) -> Block:
        name = self._text("lim")
        approach = self._small(one_of("xnt", self._rng) + "→" + one_of("0∞", self._rng)).below(name, 0.2)
        return self._row([together(name, approach), self.expression(strokes - 8)])

    def _underbraced(self, strokes: int) -> Block:
        inner = self.expression(strokes - 3)
        upright = self._sized(one_of("{{[", self._rng), self._rng.uniform(0.3, 0.7), inner.width + 0.2)
        brace = Block.of([stroke * -1j for stroke in upright.strokes]).below(inner, 0.15)
        return together(inner, brace, self.expression(2).scaled(0.8).below(brace, 0.2))

    def _bracketed(self, inner: Block, pair: str) -> Block:
        opening, closing = (self._tall(bracket, inner) for bracket in pair)
        gap = self._gap * self._rng.uniform(0.2, 0.8)
        inner = inner.after(opening, gap)
        closing = closing.after(inner, gap)
        is_opened_late = inner.height > 2 and self._rng.random() < 0.3
        return together(inner, opening, closing) if is_opened_late else together(opening, inner, closing)

    def _tall(self, bracket: str, inner: Block) -> Block:
        height = max(inner.height, 0.9) * self._rng.uniform(0.95, 1.2) + self._rng.uniform(0, 0.5)
        width = spread_between(self._rng, 0.18, 0.45) * height**0.55
        return self._sized(bracket, width, height).centred_on(1j * inner.centre.imag)

    def _sized(self, bracket: str, width: float, height: float) -> Block:
        rng = self._rng
        glyph = self._penmanship.form(bracket, rng)
        centre, extent = bounds(glyph)
        aspect = width / height * extent.imag / max(extent.real, 0.25)
        lean = np.exp(1j * rng.normal(0, 0.04))
        parts = [stretched(part - centre, aspect) * height / extent.imag * lean for part in glyph]
        depth, phase = rng.normal(0, 0.015 * height), rng.uniform(0, 7)
        return Block.of([part + depth * np.sin(5 * part.imag / height + phase) for part in parts])

    def _sign(self, signs: str) -> Block:
        sign = self._text(one_of(signs, self._rng))
        return sign.scaled(self._sign_size).centred_on(sign.centre)

    def _small(self, text: str) -> Block:
        return self._text(text).scaled(self._script_size)

    def _text(self, text: str) -> Block:
        return self._penmanship.word(text, self._rng)

    def _row(self, parts: list[Block], spacing: float = 1) -> Block:
        return row(parts, spacing * self._gap * self._rng.uniform(0.5, 1.5, len(parts)))
