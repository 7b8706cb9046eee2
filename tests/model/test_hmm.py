from itertools import product

import numpy as np
import pytest
from hmmlearn.base import BaseHMM
from numpy.testing import assert_allclose
from scipy.stats import norm

from sketchd.features.observations import Observations
from sketchd.model.hmm import LOG_EMISSION_FLOOR, Hmms
from sketchd_training.fitting.hmms import best_paths, expect, fit_by_em, fit_by_viterbi, join

END = -1


class Oracle(BaseHMM):
    """One class in hmmlearn, with the end state and the end observation written out."""

    def __init__(self, hmms=None, index=0):
        super().__init__(n_components=hmms.start.shape[1] + 1)
        self.hmms, self.index = hmms, index
        self.startprob_ = np.append(hmms.start[index], 0)
        rows = np.column_stack((hmms.transitions[index], hmms.finish[index]))
        self.transmat_ = np.vstack((rows, np.eye(self.n_components)[-1]))

    def _compute_log_likelihood(self, rows):
        hmms, index, kinds = self.hmms, self.index, rows[:, 0].astype(int)
        gaussian = norm.logpdf(rows[:, None, 1:], hmms.means[index], np.sqrt(hmms.variances[index])).sum(
            axis=2
        )
        density = np.maximum(gaussian + np.log(hmms.kinds[index].T[kinds]), LOG_EMISSION_FLOOR)
        is_end = (kinds == END)[:, None]
        return np.column_stack((np.where(is_end, -np.inf, density), np.where(is_end, 0, -np.inf)))


def random_hmms(rng, classes, states):
    leaving = np.triu(rng.random((classes, states, states + 1)))
    leaving /= leaving.sum(axis=2, keepdims=True)
    start, kinds = rng.dirichlet(np.ones(states), classes), rng.dirichlet(np.ones(3), (classes, states))
    means, variances = rng.normal(size=(classes, states, 5)), rng.uniform(0.5, 2, (classes, states, 5))
    return Hmms(start, leaving[:, :, :-1], leaving[:, :, -1], kinds, means, variances)


def random_observations(rng, lengths):
    return Observations(
        rng.integers(3, size=sum(lengths)), rng.normal(size=(sum(lengths), 5)), np.array(lengths)
    )


def closed_sequences(seen):
    rows = np.column_stack((seen.kinds, seen.values))
    return [np.vstack((part, np.full(6, END))) for part in np.split(rows, seen.lengths.cumsum()[:-1])]


def test_scores_match_hmmlearn_for_short_and_long_sequences_together():
    rng = np.random.default_rng(0)
    hmms, seen = random_hmms(rng, 3, 16), random_observations(rng, [1, 10, 2, 240, 12, 11])
    theirs = [[Oracle(hmms, index).score(rows) for index in range(3)] for rows in closed_sequences(seen)]
    assert_allclose(hmms.log_likelihoods(seen), theirs, rtol=1e-9)
    assert_allclose(Hmms.from_npz(hmms.to_npz()).log_likelihoods(seen), theirs, rtol=1e-9)


def test_joining_models_of_different_sizes_changes_no_score():
    rng = np.random.default_rng(1)
    models, seen = [random_hmms(rng, 1, states) for states in (2, 5, 1)], random_observations(rng, [3, 30])
    assert_allclose(
        join(models).log_likelihoods(seen), np.hstack([one.log_likelihoods(seen) for one in models])
    )


def test_the_expectation_step_matches_hmmlearn_and_brute_force():
    rng = np.random.default_rng(2)
    hmm, seen = random_hmms(rng, 1, 3), random_observations(rng, [4, 1, 3])
    oracle, (occupancy, moves) = Oracle(hmm), expect(hmm, seen)
    sequences = closed_sequences(seen)
    assert_allclose(
        occupancy, np.vstack([oracle.predict_proba(rows)[:-1, :-1] for rows in sequences]), atol=1e-9
    )

    counted = np.zeros((3, 3))
    for rows in sequences:
        emitted = np.exp(oracle._compute_log_likelihood(rows))
        for path in map(np.array, product(range(3), repeat=len(rows) - 1)):
            chance = (
                hmm.start[0, path[0]]
                * hmm.transitions[0, path[:-1], path[1:]].prod()
                * hmm.finish[0, path[-1]]
            )
            chance *= emitted[range(len(path)), path].prod() / np.exp(oracle.score(rows))
            np.add.at(counted, (path[:-1], path[1:]), chance)
    assert_allclose(moves, counted, atol=1e-9)


def test_best_paths_match_hmmlearn():
    rng = np.random.default_rng(3)
    hmm, seen = random_hmms(rng, 1, 5), random_observations(rng, [5] * 20)
    assert best_paths(hmm, seen).tolist() == [
        Oracle(hmm).predict(x)[:-1].tolist() for x in closed_sequences(seen)
    ]


def staircase(rng, count, steps=3):
    values = np.tile(np.arange(steps), count)[:, None] + rng.normal(0, 0.1, (count * steps, 5))
    return Observations(np.zeros(count * steps, dtype=int), values, np.full(count, steps))


@pytest.mark.parametrize(
    "fit", [lambda seen: fit_by_em(seen, 3, kinds=3), lambda seen: fit_by_viterbi(seen, 3)]
)
def test_fitting_recovers_the_model_that_made_the_data(fit):
    hmm = fit(staircase(np.random.default_rng(4), 500))
    assert_allclose(hmm.means[0], np.arange(3)[:, None].repeat(5, axis=1), atol=0.03)
    assert_allclose(np.column_stack((hmm.transitions[0], hmm.finish[0])), np.eye(3, 4, 1), atol=0.01)
    assert not np.tril(hmm.transitions[0], -1).any()


@pytest.mark.parametrize(("end_observation", "penalised"), [(True, True), (False, False)])
def test_the_end_observation_penalises_a_half_drawn_symbol(end_observation, penalised):
    rng = np.random.default_rng(5)
    hmm = fit_by_em(staircase(rng, 200), 3, kinds=3, end_observation=end_observation)
    whole, half = (hmm.log_likelihoods(staircase(rng, 50, steps)).mean() / steps for steps in (3, 2))
    assert (half < whole - 2) == penalised
