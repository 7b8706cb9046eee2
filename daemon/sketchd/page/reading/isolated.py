"""Read drawings that are each known to be one thing, so that nothing has to be segmented."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from sketchd.features.groups import as_groups
from sketchd.ink.drawing import NO_SYMBOL, Drawing
from sketchd.model.scoring import Model
from sketchd.model.validity import Judgement
from sketchd.page.reading.acceptance import Filter, accept
from sketchd.page.symbols import make_symbols
from sketchd.protocol import Symbol


def classify_all(
    model: Model, drawings: Sequence[Drawing], wanted: Filter, *, reject: bool = True
) -> list[Symbol | None]:
    """Each drawing's symbol, without geometry, or None if it is rejected. No drawing may be empty."""
    pieces, groups = as_groups(drawings, model.manifest.recipe.units)
    judgements = [(model.labels, own := model.judge(model.shapes(groups)))]
    if model.taught:
        judgements.append((model.answers, model.judge_matches(model.taught.likeness(groups), own.confidence)))
    if not reject:
        labels, last = judgements[-1]
        judgements = [(labels, _forced(last, labels))]

    held = [pieces[start:end] for start, end in pairwise([0, *groups.ends.tolist()])]
    symbols: list[Symbol | None] = [None] * len(drawings)
    for labels, judgement in judgements:  # as on a page, a match displaces the model's own label
        if accepted := list(accept(judgement, labels, groups.diagonal, wanted)):
            rows, _, _, confidence = zip(*accepted, strict=True)
            made = make_symbols([0] * len(rows), [held[row] for row in rows], labels, np.array(confidence))
            for row, symbol in zip(rows, made, strict=True):
                symbols[row] = None if symbol.label == NO_SYMBOL else symbol
    return symbols


def _forced(judgement: Judgement, labels: Sequence[str]) -> Judgement:
    """With every label worthwhile, and NO_SYMBOL ruled out."""
    confidence = np.where([label != NO_SYMBOL for label in labels], judgement.confidence, -1)
    return Judgement(np.ones_like(confidence), confidence)
