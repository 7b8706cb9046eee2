"""Synthetic writing, in a font of strokes."""

from functools import cache

import numpy as np
from HersheyFonts import HersheyFonts

LINE_SPACING = 36  # capitals are 21 high


@cache
def _glyphs():
    return HersheyFonts(load_default_font="futural").all_glyphs


def line(text, top=0):
    strokes, left = [], 0
    for glyph in map(_glyphs().get, text):
        strokes += [
            np.array(part, float) + np.array((left - glyph.left_offset, top)) for part in glyph.strokes
        ]
        left += glyph.char_width
    return strokes


def written(text):
    return [xy for row, words in enumerate(text.split("\n")) for xy in line(words, row * LINE_SPACING)]


def turned(strokes, degrees):
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return [xy @ ((cos, sin), (-sin, cos)) for xy in strokes]
