"""From the network's frames for a line to its text, and how sure that is."""

import math
from dataclasses import dataclass

import numpy as np

from sketchd.text.ctc import Frame, align, beam_search
from sketchd.text.language import Language
from sketchd.text.spelling import folded, unfolded

_BEAM_WIDTH = 16  # 8 reads one word in a hundred fewer, and 48 hardly more
_MIN_DOUBT = 1e-7  # the beam shows nothing about rivals that are less likely than this
# A logistic model of whether a line is right. `benchmarks/words.py fit` gives these.
_LOG_ODDS_WEIGHT, _LISTED_WEIGHT, _BIAS = 0.58, 1.22, -1.91
# Alone on a line, these look the same as a tick, a corner, an arc or a ring that is part of a drawing.
_BARE_MARKS = frozenset(".,'-_|/\\1IlL<>^()0Oo")
_BARE_MARK_CONFIDENCE = 0.5  # at most


@dataclass(frozen=True, slots=True)
class DecodedLine:
    text: str
    log_odds: float  # of this text against all its rivals, case and spaces aside
    listed: float  # the share of its characters that are in listed words

    @property
    def confidence(self) -> float:
        fitted = 1 / (1 + math.exp(-_LOG_ODDS_WEIGHT * self.log_odds - _LISTED_WEIGHT * self.listed - _BIAS))
        return min(fitted, _BARE_MARK_CONFIDENCE) if self.text in _BARE_MARKS else fitted


def decode(frames: list[Frame], language: Language) -> DecodedLine | None:
    """None if the likeliest text is empty."""
    folded_frames = [folded(frame) for frame in frames]
    scores = beam_search(folded_frames, language.prior, _BEAM_WIDTH)
    best = max(scores, key=scores.__getitem__)
    if not (characters := best.replace(" ", "")):
        return None
    text, accents_probability = unfolded(best, [frames[peak] for peak in align(folded_frames, best)])
    weights = {rival: math.exp(score - scores[best]) for rival, score in scores.items()}
    agreeing = sum(weight for rival, weight in weights.items() if rival.replace(" ", "") == characters)
    probability = np.clip(accents_probability * agreeing / sum(weights.values()), _MIN_DOUBT, 1 - _MIN_DOUBT)
    log_odds = math.log(probability / (1 - probability))
    return DecodedLine(" ".join(text.split()), log_odds, language.listed_letters(best) / len(characters))
