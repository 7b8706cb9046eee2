"""Fit the context network: whether a group on a page that is like an example is truly that symbol."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np

from sketchd.features.arrays import Floats, Mask
from sketchd.features.pieces import cut, measure, times_ms
from sketchd.features.sheet import Sheet
from sketchd.ink.drawing import Drawing
from sketchd.model.examples import Example
from sketchd.model.folder import BUNDLED_MODEL, load_model
from sketchd.model.scoring import Model
from sketchd.model.taught import Taught
from sketchd.page.reading.acceptance import Filter
from sketchd.page.reading.caches import Measurements
from sketchd.page.reading.estimation import ContextEstimator
from sketchd.page.reading.lattice import Lattice
from sketchd.page.reading.match_context import ESTIMATES
from sketchd.page.reading.matches import Alike, Matches
from sketchd.page.reading.proposals import likely_groups
from sketchd.page.reading.scorer import Scorer
from sketchd.page.whole import read_isolated
from sketchd_export.converters import to_onnx
from sketchd_export.estimators.network import OddsNetwork
from sketchd_training.bundled.likeness.trials import Trial, trials
from sketchd_training.synthesis.lookalikes import Tries
from sketchd_training.synthesis.open_ink import OpenInk

# False matches are too common here: a trial has more labels than most users teach, and many of them are
# parts of a true one, to which they lose anyway. This is as high as real notes allow: see docs/teaching.md.
_TRUE_WEIGHT = 6.0


def labelled_rows(ink: OpenInk | None, real: Sequence[Tries], count: int, seed: int) -> tuple[Floats, Mask]:
    """From so many trials, under the bundled model: the network's inputs, and which matches are true."""
    model, taken = load_model(BUNDLED_MODEL), islice(trials(ink, real, np.random.default_rng(seed)), count)
    rows, is_true = zip(*(each for trial in taken for each in _labelled(model, trial)), strict=True)
    return np.array(rows), np.array(is_true)


def fit_context(rows: Floats, is_true: Mask) -> bytes:
    """Returns the network as ONNX. Each row is learned again as a model with no estimates would give it."""
    bare = rows.copy()
    bare[:, ESTIMATES] = 0
    network = OddsNetwork(hidden=(48,), passes=30, decay=1)
    targets = np.tile(is_true, 2).astype(np.intp)
    return to_onnx(network.fit(np.vstack((rows, bare)), targets, np.where(targets, _TRUE_WEIGHT, 1.0)))


def _labelled(model: Model, trial: Trial) -> Iterator[tuple[Floats, bool]]:
    taught = Taught().plus((Example(Path(), each) for each in trial.examples), "strokes")
    readings = zip(trial.examples, read_isolated(model, trial.examples), strict=True)
    taught_shapes = {(example.word, symbol.label) for example, found in readings for symbol in found}
    for page in trial.pages:
        if not (alike := _alike(model, taught, page)):
            continue
        # On a new sheet, units are numbered from 1 in the order of drawing.
        truth = {tuple(stroke + 1 for stroke in each.strokes): each.label for each in page.symbols or ()}
        for units, likeness, row in zip(alike.groups, alike.likeness, alike.rows, strict=True):
            label, true_label = taught.labels[likeness.argmax()], truth.get(units)
            # If the example is a circle, a diagram's circles may fairly be matched or not.
            if len(units) < len(page.strokes) and (label, true_label) not in taught_shapes:
                yield row, label == true_label


def _alike(model: Model, taught: Taught, page: Drawing) -> Alike | None:
    """On the finished page, which is much quicker than stroke by stroke."""
    sheet, pieces = Sheet(), cut(page.strokes, range(len(page.strokes)), "strokes")
    units = sheet.add(measured := measure(pieces, "strokes"), times_ms(pieces))
    measurements = Measurements(dict(zip(units, pieces, strict=True)), "strokes")
    measurements.remember(units, measured)
    estimator, lattice = ContextEstimator(model, sheet), Lattice(sheet)
    estimator.update(units)
    context = estimator.context
    Scorer(model, Filter(), context, measurements, settings=0).rescore(units, lattice, {})
    proposed = (
        each.units for last in units for each in likely_groups(context, last, model.manifest.max_units, {})
    )
    return Matches(replace(model, taught=taught), context, measurements).alike(units, proposed, lattice)
