"""Decoding the output of a network that was trained by connectionist temporal classification (CTC).

The network gives a frame for every few columns of a picture. A path takes one character, or the blank,
from each frame. It spells the text that is left when repeats are merged and blanks dropped. A text's
probability is the sum over all the paths that spell it (Graves and others, 2006).
"""

import heapq
import math
from collections import defaultdict
from collections.abc import Callable, Sequence

BLANK = ""
Frame = dict[str, float]  # the probability of each character, and of the blank, unless it is negligible
Prior = Callable[[str, str], float]  # the weight of a character after a text, or with BLANK of ending there


def beam_search(frames: Sequence[Frame], prior: Prior, width: int) -> dict[str, float]:
    """The likeliest texts, each with the log of its probability times its weight under `prior`.

    Only `width` texts are kept after each frame (Hannun and others, 2014).
    """
    beam = {"": (1.0, 0.0)}  # by text, the weight of its paths that end in a blank, and of the others
    log_scale = 0.0
    for frame in frames:
        grown: defaultdict[str, list[float]] = defaultdict(lambda: [0.0, 0.0])
        for text, (closed, open_) in beam.items():
            for character, probability in frame.items():
                if character == BLANK:
                    grown[text][0] += (closed + open_) * probability
                    continue
                before = closed + open_
                if text.endswith(character):  # it is a second one only after a blank
                    grown[text][1] += open_ * probability
                    before = closed
                grown[text + character][1] += before * probability * prior(text, character)
        kept = heapq.nlargest(width, grown.items(), key=lambda item: sum(item[1]))
        scale = sum(kept[0][1])  # or a long line would underflow
        beam = {text: (closed / scale, open_ / scale) for text, (closed, open_) in kept if closed + open_}
        log_scale += math.log(scale)
    return {text: log_scale + math.log(sum(paths) * prior(text, BLANK)) for text, paths in beam.items()}


def align(frames: Sequence[Frame], text: str) -> list[int]:
    """The frame at which each character peaks, on the likeliest of the paths that spell `text`."""
    labels = [BLANK, *(label for character in text for label in (character, BLANK))]
    best: dict[int, tuple[float, tuple[int, ...]]] = {0: (0.0, ())}  # by place in `labels`
    for time, frame in enumerate(frames):
        before, best = best, {}
        for place, (score, peaks) in before.items():
            for ahead, label in enumerate(labels[place : place + 3]):
                if label not in frame or (ahead == 2 and label == labels[place]):
                    continue
                if label == BLANK or (not ahead and frames[peaks[-1]][label] >= frame[label]):
                    new_peaks = peaks
                else:
                    new_peaks = (*(peaks if ahead else peaks[:-1]), time)
                path = score + math.log(frame[label]), new_peaks
                best[place + ahead] = max(path, best.get(place + ahead, path))
    _, peaks = max(path for place, path in best.items() if place >= len(labels) - 2)
    return list(peaks)
