"""Synthetic handwriting: one writer's way of forming letters and of running them into words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.random import Generator

from sketchd.features.arrays import Points
from sketchd_training.synthesis import glyphs
from sketchd_training.synthesis.blocks import Block, column, row
from sketchd_training.synthesis.curves import Outline, bounds, scatter, spread_between, stretched
from sketchd_training.synthesis.open_ink import OpenInk
from sketchd_training.synthesis.penning import Penning

_MARKED = "fijqtxz"  # their later strokes are dots and bars, which can wait
_WRITERS = 44  # the most that a set of real glyphs has
_QUIRKS = 101  # a prime, so that few characters share all their quirks
_RETRACE_SHARE = 0.005  # of letters are gone over again


@dataclass(frozen=True)
class Penmanship:
    """One writer's habits. Capitals are 1 high, and stand on y = 0."""

    penning: Penning
    ink: OpenInk | None  # the source of real glyphs
    writer: int  # whose real glyphs are mostly used
    alphabet: str | None  # one of Omniglot's, used for letters
    quirks: tuple[float, ...]  # from 0 to 1; they settle which form of each character is the usual one
    script: float  # the share of the fonts' small letters that have their joined-up form
    angular: float  # the share of letters and digits built from straight strokes
    joins: float  # the chance of not lifting between letters
    flows: float  # the chance of not lifting within one
    scrawl: float  # the chance that a letter late in a word decays to humps
    delays: float  # the chance that dots and bars wait for the end of the word
    accents: float  # the chance of one on a letter that can take it
    slant: float
    width: float
    spacing: float  # between letters
    word_spacing: float
    x_height: float
    descent: float
    initial_size: float  # of a capital that starts a word in small letters
    untidiness: float

    @classmethod
    def random(cls, rng: Generator, ink: OpenInk | None = None) -> Self:
        ink = ink if rng.random() < 0.85 else None
        alphabet = None
        if ink and rng.random() < 0.12:
            alphabet = "Latin" if rng.random() < 0.5 else str(rng.choice(glyphs.alphabets(ink)))
        is_joined = not alphabet and rng.random() < 0.35
        scrawl = rng.uniform(0.1, 0.9) if is_joined and rng.random() < 0.35 else 0
        return cls(
            penning=Penning.random(rng, haste=scrawl + 0.1 * is_joined),
            ink=ink,
            writer=int(rng.integers(_WRITERS)),
            alphabet=alphabet,
            quirks=tuple(rng.random(_QUIRKS).tolist()),
            script=rng.uniform(0.5, 1) if is_joined else rng.uniform(0, 0.6) ** 2,
            angular=rng.uniform(0, 0.4) if is_joined else rng.uniform(0.1, 0.8),
            joins=min(rng.uniform(0.6, 1.25), 1) if is_joined else rng.uniform(0, 0.7) ** 2 * (not alphabet),
            flows=rng.uniform(0.4, 1),
            scrawl=scrawl,
            delays=rng.random() ** (0.5 if is_joined else 4),
            accents=rng.uniform(0.05, 0.3) if rng.random() < 0.15 else 0,
            slant=rng.normal(0.2, 0.25) if is_joined else rng.normal(0.03, 0.16),
            width=spread_between(rng, 0.6, 1.7 if scrawl else 1.35),
            spacing=spread_between(rng, 0.04, 0.3 if is_joined else 0.55),
            word_spacing=spread_between(rng, 0.4, 1.5),
            x_height=rng.uniform(0.38, 0.75) * (1 - 0.45 * scrawl),
            descent=spread_between(rng, 0.3, 0.9),
            initial_size=1 + 0.8 * rng.random() ** 3,
            untidiness=rng.uniform(0.5, 1.8),
        )

    def write(self, lines: Sequence[str], rng: Generator) -> Outline:
        """Strokes in writing order, centred on 0."""
        blocks = [self.line(line, rng).moved(rng.normal(0, 0.4)) for line in lines if line.strip()]
        return self.traced(column(blocks, rng.uniform(1.3, 1.9)).strokes, rng)

    def traced(self, strokes: Outline, rng: Generator) -> Outline:
        """The ink of laid-out strokes, centred on 0. Its lines slope and wander a little."""
        tilt = np.exp(1j * (rng.normal(0, 0.025) if rng.random() < 0.9 else rng.normal(-0.05, 0.12)))
        depth, pace, phase = rng.uniform(0, 0.1) * self.untidiness, rng.uniform(0.2, 0.8), rng.uniform(0, 7)
        strokes = [tilt * (each + 1j * depth * np.sin(pace * each.real + phase)) for each in strokes]
        strokes = self.penning.trace(strokes, rng)
        centre = bounds(strokes)[0]
        return [stroke - centre for stroke in strokes]

    def line(self, text: str, rng: Generator) -> Block:
        words = [self.word(word, rng) for word in text.split()]
        return row(words, self.word_spacing * rng.uniform(0.6, 1.4, len(words)))

    def word(self, text: str, rng: Generator) -> Block:
        strokes: Outline = []
        marks: Outline = []
        left, is_late = 0.0, rng.random() < self.delays
        for place, (before, letter) in enumerate(zip(" " + text, text, strict=False)):
            is_small = letter.isascii() and letter.islower()
            is_decayed = is_small and rng.random() < self.scrawl * min(place / 3, 1)
            form = glyphs.humps(letter) if is_decayed else self.form(letter, rng)
            size = self.initial_size if letter.isupper() and text[place + 1 : place + 2].islower() else 1
            parts = self._shaped(form, letter, size, rng)
            first, *rest = (part + left for part in parts)
            if is_small and before.isalpha() and rng.random() < self.joins * (1 if before.islower() else 0.3):
                strokes[-1] = _joined(strokes[-1], first, sag=rng.uniform(0, 0.25))
            else:
                if not is_late:
                    strokes, marks = strokes + marks, []
                strokes.append(first)
            if letter == "t" and rest and np.ptp(rest[-1].imag) < 0.25 and rng.random() < 0.3:  # a long bar
                rest[-1] = rest[-1] + (rest[-1] - rest[-1].mean() + 0.1).real * rng.uniform(0.5, 2.5)
            (marks if letter in _MARKED else strokes).extend(rest)
            marks += [part + left for part in self._afterthoughts(letter, parts[0], rng)]
            advance = max(part.real.max() for part in parts)
            left += max(advance, 0.15) + self.spacing * rng.uniform(0.2, 1.8) - 0.04
        return Block.of([stroke - self.slant * stroke.imag for stroke in strokes + marks])

    def form(self, character: str, rng: Generator) -> Outline:
        """The glyph that the writer has in mind, which is mostly the same one each time."""
        source, choice = self._quirk(character, 1, rng), self._quirk(character, 2, rng)
        is_letter = character.isascii() and character.isalpha()
        forms = glyphs.polylines(character)
        if self.ink and self.alphabet and is_letter and (character.islower() or self.alphabet != "Latin"):
            forms = glyphs.omniglot(self.ink, self.alphabet, character)
        elif self.ink and not (forms and source < self.angular) and not self._is_script(character, choice):
            writer = self.writer if rng.random() < 0.8 else int(rng.integers(_WRITERS))
            real = glyphs.real_digits if character.isdecimal() and self.writer % 4 else glyphs.real
            forms = real(self.ink, character, writer) or forms
        elif character.isalnum() and not (forms and source < self.angular * (1 - self.script)):
            share = self.script * (1 if character.islower() else 0.3)
            if is_letter and choice <= share:
                return self._flowed(glyphs.script(character), character, rng)
            forms = forms if self.ink else []
        if not forms:
            return self._flowed(glyphs.printed(character), character, rng)
        return forms[int(self._quirk(character, 3, rng) * len(forms))]

    def _afterthoughts(self, letter: str, first: Points, rng: Generator) -> Outline:
        """An accent, or the letter's first stroke again, or most often nothing."""
        if letter in "aceouAEU" and rng.random() < self.accents:
            forms = glyphs.polylines("accent")
            accent = self._shaped(forms[rng.integers(len(forms))], letter, 1, rng)
            return [part - 0.4j * letter.isupper() for part in accent]
        return [first + scatter(rng, 0.04)] if rng.random() < _RETRACE_SHARE else []

    def _is_script(self, character: str, choice: float) -> bool:
        """Real glyphs were written one at a time, so joined-up writers take some from the script font."""
        return character.isascii() and character.isalpha() and choice < 0.3 * self.script * (self.writer % 3)

    def _quirk(self, character: str, which: int, rng: Generator) -> float:
        return self.quirks[(ord(character) + 37 * which) % _QUIRKS] if rng.random() < 0.75 else rng.random()

    def _flowed(self, glyph: Outline, letter: str, rng: Generator) -> Outline:
        """A font's glyph, with the pen kept down between some of its strokes."""
        parts = glyph[:1]
        reach = (
            0
            if letter in "fijtxEFHITX" or not letter.isalnum()
            else 1.1
            if letter in "BDMNPRbhkmnpr"
            else 0.6
        )
        for part in glyph[1:]:
            gap = abs(part[0] - parts[-1][-1])
            if gap < 0.02 or (gap < reach and rng.random() < self.flows):
                parts[-1] = _joined(parts[-1], part, sag=0)
            else:
                parts.append(part)
        return parts

    def _shaped(self, glyph: Outline, character: str, size: float, rng: Generator) -> Outline:
        """In the writer's proportions, and never quite the same twice."""
        growth, turn, widening, drop, *ripples = rng.normal(0, self.untidiness, 8).tolist()
        scale = size * np.exp(0.09 * growth + 0.05j * turn)
        across, down = 0.03 * complex(*ripples[:2]), 0.03 * complex(*ripples[2:])
        phase, width = rng.uniform(0, 7), self.width * np.exp(0.1 * widening)
        if character.islower():
            zones = (glyphs.X_HEIGHT, glyphs.DESCENT), (self.x_height, self.descent)
            glyph = [glyphs.rezoned(part, *zones) for part in glyph]
        parts = []
        for part in glyph:
            ripple = across * np.sin(4 * part.real + phase) + down * np.sin(4 * part.imag + 3 * phase)
            slip = scatter(rng, 0.025 * self.untidiness) + 0.04j * drop
            parts.append(stretched((part + ripple) * scale, width) + slip)
        return parts


def _joined(before: Points, after: Points, sag: float) -> Points:
    """One stroke, through a ligature that hangs `sag` of its length below the straight way."""
    step = after[0] - before[-1]
    along = np.linspace(0, 1, int(abs(step) / glyphs.STEP / 1.5) + 2)[1:-1]
    ligature = before[-1] + step * along + 4j * sag * abs(step) * along * (1 - along)
    return np.concatenate((before, ligature, after))
