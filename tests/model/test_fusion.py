from itertools import combinations

import numpy as np
from numpy.testing import assert_allclose
from scipy.optimize import minimize

from sketchd.model.fusion import Coupling, Evidence, Mean, Product

VIEWS = {"a": np.array([[0.6, 0.3, 0.1]]), "b": np.array([[0.2, 0.7, 0.1]])}


def run(step, tables):
    tables = dict(tables)
    step.run([None], tables, {})
    return tables[step.name][0]


def test_mean():
    assert_allclose(run(Mean("out", ("a", "b")), VIEWS), [0.4, 0.5, 0.1])


def test_product_is_dempsters_rule():
    (a,), (b,) = VIEWS.values()
    conflict = sum(a[i] * b[j] for i in range(3) for j in range(3) if i != j)
    assert_allclose(run(Product("out", ("a", "b")), VIEWS), a * b / (1 - conflict))


def test_coupling_minimises_the_objective_of_wu_lin_and_weng():
    pairs, wins = list(combinations(range(4), 2)), np.array([0.9, 0.4, 0.7, 0.2, 0.6, 0.5])

    def objective(p):
        return sum(((1 - win) * p[i] - win * p[j]) ** 2 for (i, j), win in zip(pairs, wins, strict=True))

    best = minimize(
        objective, np.full(4, 0.25), constraints={"type": "eq", "fun": lambda p: p.sum() - 1}, tol=1e-12
    )
    assert_allclose(run(Coupling("out", ("pairs",)), {"pairs": wins[None]}), best.x, atol=1e-5)


def test_evidence_follows_the_winning_label():
    assert_allclose(run(Evidence("out", ("a", "b"), winner="b"), VIEWS), [0.3, 0.7, 0.6, 0.2])
