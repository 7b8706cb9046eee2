"""The search and the alignment, against a sum over every path."""

import math
from collections import defaultdict
from itertools import groupby, product

import numpy as np
import pytest

from sketchd.text.ctc import BLANK, align, beam_search


def random_frames(seed):
    rows = np.random.default_rng(seed).dirichlet(np.ones(3), 6)
    return [dict(zip((BLANK, "a", "b"), row, strict=True)) for row in rows]


def paths_by_text(frames):
    paths = defaultdict(dict)
    for path in product(*frames):
        text = "".join(label for label, _ in groupby(path))
        paths[text][path] = math.prod(frame[label] for frame, label in zip(frames, path, strict=True))
    return paths


def uneven_prior(text, character):
    return {"a": 0.3, "b": 1.7, BLANK: 0.5}[character] / (1 + text.count("a"))


@pytest.mark.parametrize("seed", range(5))
def test_a_wide_beam_gives_every_text_its_exact_weight(seed):
    frames = random_frames(seed)
    expected = {
        text: math.log(sum(paths.values()))
        + sum(math.log(uneven_prior(text[:i], text[i : i + 1])) for i in range(len(text) + 1))
        for text, paths in paths_by_text(frames).items()
    }
    assert beam_search(frames, uneven_prior, 1000) == pytest.approx(expected, rel=0, abs=1e-12)


def test_the_likeliest_text_need_not_be_that_of_the_likeliest_path():
    scores = beam_search([{BLANK: 0.6, "a": 0.4}] * 2, lambda *_: 1, 2)
    assert scores == pytest.approx({"a": math.log(0.64), "": math.log(0.36)})


def test_a_long_line_does_not_underflow():
    [(text, score)] = beam_search([{"a": 0.01}, {"b": 0.01}] * 200, lambda *_: 1, 4).items()
    assert (text, score) == ("ab" * 200, pytest.approx(400 * math.log(0.01)))


@pytest.mark.parametrize("seed", range(5))
def test_characters_are_aligned_to_their_peaks_on_the_best_path(seed):
    frames = random_frames(seed)
    for text, paths in paths_by_text(frames).items():
        runs = groupby(enumerate(max(paths, key=paths.get)), key=lambda step: step[1])
        peaks = [max((frames[time][label], time) for time, _ in run)[1] for label, run in runs if label]
        assert align(frames, text) == peaks
