"""Read drawings that are each known to be one thing, so that nothing has to be segmented."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise

import numpy as np

from sketchd.features.groups import Groups, as_groups
from sketchd.ink.drawing import NO_SYMBOL, Drawing
from sketchd.model.scoring import Model
from sketchd.model.validity import Judgement
from sketchd.page.geometry.dashes import LEAST_DASHES
from sketchd.page.reading.acceptance import Filter, accept, fit_pieces, supports
from sketchd.page.reading.dashed import DASHED_LABEL, dashed_confidence, dashes_ending
from sketchd.page.symbols import make_symbols
from sketchd.protocol import Symbol


def classify_all(
    model: Model, drawings: Sequence[Drawing], wanted: Filter, *, reject: bool = True
) -> list[Symbol | None]:
    """Each drawing's symbol, without geometry, or None if it is rejected. No drawing may be empty."""
    pieces, groups = as_groups(drawings, model.manifest.recipe.units)
    held = [pieces[start:end] for start, end in pairwise([0, *groups.ends.tolist()])]
    labels, judgement = model.labels, model.judge(model.shapes(groups))
    if DASHED_LABEL in model.manifest.recipe.outlined:
        _note_dashed_lines(groups, judgement, labels.index(DASHED_LABEL))
    verdicts = []
    if reject:
        own = accept(
            judgement,
            labels,
            groups.diagonal,
            wanted,
            lambda row, x: supports(model, x, partial(fit_pieces, held[row])),
        )
        verdicts.append((labels, list(own)))
    if model.taught:
        labels = model.answers
        judgement = model.judge_matches(model.taught.likeness(groups), judgement.confidence)
    if model.taught or not reject:
        judgement = judgement if reject else _forced(judgement, labels)
        verdicts.append((labels, list(accept(judgement, labels, groups.diagonal, wanted))))

    symbols: list[Symbol | None] = [None] * len(drawings)
    for labels, accepted in verdicts:  # as on a page, a match displaces the model's own label
        if accepted:
            rows, _, _, confidence = zip(*accepted, strict=True)
            made = make_symbols([0] * len(rows), [held[row] for row in rows], labels, np.array(confidence))
            for row, symbol in zip(rows, made, strict=True):
                symbols[row] = None if symbol.label == NO_SYMBOL else symbol
    return symbols


def _note_dashed_lines(groups: Groups, judgement: Judgement, column: int) -> None:
    """The model knows nothing of dashes, so its judgement of a dashed line is overwritten."""
    for row in (groups.sizes >= LEAST_DASHES).nonzero()[0].tolist():
        paths = groups.units.paths[groups.members[groups.starts[row] : groups.ends[row]]]
        if dashes_ending(paths) == len(paths):
            judgement.confidence[row] = 0
            judgement.confidence[row, column] = dashed_confidence(len(paths))
            judgement.log_gain[row, column] = len(paths)


def _forced(judgement: Judgement, labels: Sequence[str]) -> Judgement:
    """With every label worthwhile, and NO_SYMBOL ruled out."""
    confidence = np.where([label != NO_SYMBOL for label in labels], judgement.confidence, -1)
    return Judgement(np.ones_like(confidence), confidence)
