"""Teaching, on real ink. benchmarks/teaching.py gives the figures that the docs state."""

from collections import defaultdict
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
import pytest

from sketchd.ink.drawing import Drawing
from sketchd.ink.lines import read_lines
from sketchd.model.examples import Example
from sketchd.model.taught import Taught
from sketchd.page.whole import read_isolated, read_page


def trials(bundled, path, examples):
    """For each writer: a model taught five of their labels, and some of their other drawings."""
    rng, by_writer = np.random.default_rng(0), defaultdict(lambda: defaultdict(list))
    for drawing in read_lines(path):
        by_writer[drawing.writer][drawing.word].append(replace(drawing, word=f"own {drawing.word}"))
    for own in by_writer.values():
        shuffled = [[each[at] for at in rng.permutation(len(each))] for each in own.values()]
        chosen = [each for at in rng.permutation(len(own))[:5] for each in shuffled[at][:examples]]
        taught = Taught().plus((Example(Path(), each) for each in chosen), "strokes")
        yield replace(bundled, taught=taught), [each for theirs in shuffled for each in theirs[examples:8]]


@pytest.mark.parametrize(("examples", "least_found"), [(1, 0.95), (3, 0.98)])
def test_taught_gestures_are_found_and_untaught_ones_are_not(bundled, data_dir, examples, least_found):
    found, false, sure = [], [], []
    for name in "nicicon", "mmg", "sign", "dollar":
        for model, drawings in trials(bundled, data_dir / name / "dev.ndjson.gz", examples):
            for drawing, symbols in zip(drawings, read_isolated(model, drawings), strict=True):
                matches = [each for each in symbols if each.label in model.taught.labels]
                if drawing.word in model.taught.labels:
                    found.append([each.label for each in matches] == [drawing.word])
                else:
                    false.append(bool(matches))
                sure += [each.label == drawing.word for each in matches if each.confidence >= 0.9]
    assert np.mean(found) >= least_found
    assert np.mean(false) <= 0.06
    assert len(sure) > len(found) / 3
    assert np.mean(sure) >= 0.9


def test_taught_icons_are_not_found_in_notes(bundled, data_dir):
    models = [model for model, _ in islice(trials(bundled, data_dir / "nicicon/dev.ndjson.gz", 3), 5)]
    pages = [Drawing(page.strokes[:100]) for page in read_lines(data_dir / "notes/dev.ndjson.gz")]
    found = [each.label for at, page in enumerate(pages) for each in read_page(models[at % 5], page)]
    assert sum(label.startswith("own ") for label in found) <= 0.002 * sum(
        len(page.strokes) for page in pages
    )
