"""Synthetic handwriting, printed or joined up, from the Hershey stroke fonts.

The Hershey Fonts were originally created by Dr. A. V. Hershey while working at the U. S. National Bureau of
Standards. The format of the font data was originally created by James Hurt, Cognition, Inc., 900 Technology
Park Drive, Billerica, MA 01821.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np
from HersheyFonts import HersheyFonts
from numpy.random import Generator

from sketchd.features.arrays import Points
from sketchd_training.synthesis.curves import Outline, bounds, scatter, spread_between, stretched
from sketchd_training.synthesis.hand import Hand

_PRINTED, _SCRIPT = "futural", "cursive"
_CAP_HEIGHT, _BASE_LINE = 21, 9  # in the fonts' units
_DOT_SIZE = 0.15
_BOWL_FIRST = "adgqij"  # the font draws their stem or dot first, as people seldom do
# Common in handwriting, and not in the fonts. Most could pass for an arrow or a cross.
_OTHER_FORMS: dict[str, list[list[complex]]] = {
    "1": [[-0.6j, 0.35 - 1j, 0.35 + 0j]],
    "7": [[-1j, 0.6 - 1j, 0.2 + 0j], [0.1 - 0.5j, 0.65 - 0.5j]],
    "A": [[0j, 0.35 - 1j, 0.7 + 0j], [0.1 - 0.4j, 0.65 - 0.4j]],
    "I": [[0.25 - 1j, 0.25 + 0j], [-1j, 0.5 - 1j], [0j, 0.5 + 0j]],
    "N": [[0j, -1j, 0.6 + 0j, 0.65 - 1.1j]],
    "T": [[-1j, 0.8 - 1j], [0.4 - 1j, 0.4 + 0j]],
    "Y": [[-1j, 0.35 - 0.5j], [0.7 - 1j, 0.1 + 0.1j]],
    "f": [[0.45 - 1.1j, 0.25 - 1.2j, 0.15 - 0.9j, 0.1 + 0.5j], [-0.1 - 0.4j, 0.45 - 0.45j]],
    "i": [[-0.6j, -0.1j, 0.1 + 0j, 0.25 - 0.1j], [-0.95j, 0.04 - 0.97j]],
    "r": [[-0.65j, 0.12 + 0j, 0.2 - 0.55j, 0.5 - 0.65j]],
    "t": [[-0.1 - 0.6j, 0.5 - 0.65j], [0.2 - 1.1j, 0.17 - 0.1j, 0.3 + 0j, 0.45 - 0.1j]],
    "y": [[-0.65j, 0.05 - 0.1j, 0.25 + 0j, 0.45 - 0.65j, 0.4 + 0.5j, 0.2 + 0.6j, 0.05 + 0.4j]],
}


@dataclass(frozen=True)
class Penmanship:
    """One writer's habits. Capitals are 1 high, and stand on y = 0."""

    hand: Hand
    script: float  # the share of small letters that have their joined-up form
    joins: float  # the chance of not lifting between letters
    flows: float  # the chance of not lifting within one
    slant: float
    width: float
    spacing: float
    small_height: float  # against the font's
    untidiness: float

    @classmethod
    def random(cls, rng: Generator) -> Self:
        is_joined = rng.random() < 0.3
        return cls(
            hand=Hand(rng.uniform(0.6, 2), rng.uniform(0.03, 0.07), rng.uniform(0, 0.5)),
            script=rng.uniform(0.6, 1) if is_joined else rng.uniform(0, 0.5),
            joins=rng.uniform(0.5, 1) if is_joined else rng.uniform(0, 0.5) ** 2,
            flows=rng.uniform(0.4, 1),
            slant=rng.normal(0.08, 0.15),
            width=spread_between(rng, 0.6, 1.3),
            spacing=spread_between(rng, 0.06, 0.5),
            small_height=rng.uniform(0.6, 1.1),
            untidiness=rng.uniform(0.6, 2),
        )

    def write(self, lines: Sequence[str], rng: Generator) -> Outline:
        """Strokes in writing order, centred on 0."""
        pitch, strokes = rng.uniform(1.3, 1.9), []
        for row, line in enumerate(lines):
            start, slope = rng.normal(0, 0.4) + 1j * row * pitch, np.exp(1j * rng.normal(0, 0.03))
            strokes += [start + slope * self.hand.trace(each, 1, rng) for each in self._line(line, rng)]
        centre = bounds(strokes)[0]
        return [stroke - centre for stroke in strokes]

    def _line(self, line: str, rng: Generator) -> Outline:
        strokes: Outline = []
        left = 0.0
        for word in line.split():
            bodies: Outline = []
            marks: Outline = []  # dots and bars, which wait until the pen next lifts
            for before, letter in zip(" " + word, word, strict=False):
                first, *rest = parts = self._letter(letter, rng)
                centre, extent = bounds(parts)
                shift = left + extent.real / 2 - centre.real + 1j * rng.normal(0, 0.05 * self.untidiness)
                if before.islower() and letter.islower() and rng.random() < self.joins:
                    bodies[-1] = np.append(bodies[-1], first + shift)
                else:
                    bodies += [*marks, first + shift]
                    marks = []
                (marks if letter in "fijtx" else bodies).extend(part + shift for part in rest)
                left += extent.real + self.spacing * rng.uniform(0.3, 1.7) + 0.1 * (extent.real < 0.15)
            strokes += bodies + marks
            left += rng.uniform(0.2, 1)
        return [stroke - self.slant * stroke.imag for stroke in strokes]

    def _letter(self, letter: str, rng: Generator) -> Outline:
        is_script = rng.random() < self.script * (1 if letter.islower() else 0.15 * letter.isupper())
        first, *rest = _glyphs(_SCRIPT if is_script else _PRINTED)[letter]
        if letter in _OTHER_FORMS and rng.random() < 0.5:
            first, *rest = (np.array(part) for part in _OTHER_FORMS[letter])
        parts = [first]
        for part in rest:
            gap = abs(part[0] - parts[-1][-1])
            may_flow = (
                letter.isalnum()
                and letter not in "fijtxEFHITX"
                and gap < (1.1 if letter in "BDMNPRbhkmnpr" else 0.6)
            )
            if gap < 0.02 or (may_flow and rng.random() < self.flows):
                parts[-1] = np.append(parts[-1], part)
            else:
                parts.append(part)
        scale = np.exp(scatter(rng, 0.1 * self.untidiness).real + 0.06j * rng.normal(0, self.untidiness))
        if letter.islower():
            scale *= 1.3 * self.small_height if is_script else self.small_height
        elif not letter.isalnum():
            parts = [(part + 0.4j) * rng.uniform(0.55, 0.9) - 0.4j for part in parts]
        across, down = (scatter(rng, 0.06 * self.untidiness) for _ in range(2))
        phase = rng.uniform(0, 7, 2)

        def warped(part: Points) -> Points:
            ripple = across * np.sin(4 * part.real + phase[0]) + down * np.sin(4 * part.imag + phase[1])
            return stretched((part + ripple + scatter(rng, 0.02)) * scale, self.width)

        return [warped(part) for part in parts]


@cache
def _glyphs(font_name: str) -> dict[str, Outline]:
    glyphs = {}
    for letter, glyph in HersheyFonts(load_default_font=font_name).all_glyphs.items():
        parts = [(np.array(part) @ (1, 1j) - _BASE_LINE * 1j) / _CAP_HEIGHT for part in glyph.strokes]
        # The fonts draw a dot as a tiny ring.
        parts = [part[:2] if abs(bounds([part])[1]) < _DOT_SIZE else part for part in parts]
        is_reversed = letter in (_BOWL_FIRST if font_name == _PRINTED else "ij")
        glyphs[letter] = parts[::-1] if is_reversed else parts
    bracket = np.array([0.3 - 1.15j, -1.15j, 0.2j, 0.3 + 0.2j])  # the fonts' own has doubled lines
    return glyphs | {"[": [bracket], "]": [-bracket.conj()]}
