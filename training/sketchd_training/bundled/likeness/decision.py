"""Fit the rule that accepts a match, on episodes in which a few labels are taught and half the ink is not."""

import numpy as np
from numpy.random import Generator
from sklearn.linear_model import LogisticRegression

from sketchd.features.arrays import Floats, Indices
from sketchd.model.likeness import Decision, prototypes, similarity
from sketchd_training.synthesis.lookalikes import TRIES

# The operating point for gestures: the share of the episodes' untaught symbols that pass, by the number of
# examples. Their near relations are nearer than most real ones. These shares were chosen on real
# gestures, of which they let just under 2% through.
FALSE_SHARES = {1: 0.069, TRIES - 1: 0.084}

_REAL, _INVENTED = 3, 2  # taught labels in an episode
_UNCOMPARED_SHARE = 0.005  # of true matches may have too few units to be compared, and as many too many


def fit_decision(
    real: Floats, families: Floats, units: Indices, rng: Generator, episodes: int = 6000
) -> Decision:
    """From descriptions of symbols that the network has not seen, and the units in each try at a symbol."""
    tables = [
        np.hstack([_episode(real, families, count, rng) for _ in range(episodes)]) for count in FALSE_SHARES
    ]
    for_one, for_most = (
        np.quantile(nearest[is_taught == 0], 1 - share).item()
        for (nearest, _, is_taught), share in zip(tables, FALSE_SHARES.values(), strict=True)
    )
    nearest, is_right, _ = tables[0]
    rule = LogisticRegression(C=np.inf, tol=1e-6).fit(nearest[:, None], is_right)
    slope, intercept = rule.coef_.item(), rule.intercept_.item()
    example, query = units[:, 0], units[:, -1]
    return Decision(
        slope=slope,
        intercept=intercept,
        least_for_gesture=slope * for_one + intercept,
        for_more_examples=-slope * (for_most - for_one) / (1 - 1 / (TRIES - 1)),
        least_unit_share=float(np.quantile(query / example, _UNCOMPARED_SHARE)),
        most_extra_units=int(np.quantile(query - example, 1 - _UNCOMPARED_SHARE, method="nearest")),
    )


def _episode(real: Floats, families: Floats, examples: int, rng: Generator) -> Floats:
    """(3, queries): the similarity of the nearest label, whether that is right, and whether any is.

    One untaught symbol is a near relation of a taught one, as is likely in a user's own set of symbols.
    """
    chosen = families[rng.choice(len(families), 2 * _INVENTED - 1, replace=False)]
    others = real[rng.choice(len(real), 2 * _REAL, replace=False)]
    taught = np.concatenate((others[:_REAL], chosen[:_INVENTED, 0]))
    untaught = np.concatenate((others[_REAL:], chosen[_INVENTED - 1 :, 1]))
    queries = np.concatenate((taught, untaught))[:, -1]
    table = np.array([similarity(queries, prototypes(each[:examples])).max(axis=1) for each in taught])
    order = np.arange(len(queries))
    return np.array((table.max(axis=0), table.argmax(axis=0) == order, order < len(taught)))
