"""Fit one class's left-to-right HMM by expectation maximisation (Baum-Welch)."""

from collections.abc import Sequence
from dataclasses import fields
from typing import NamedTuple

import numpy as np

from sketchd.features.arrays import Floats, Indices
from sketchd.features.observations import Observations
from sketchd.model.hmm import Hmms

_ITERATIONS = 12
_MIN_VARIANCE = 0.01
_PRIOR_OBSERVATIONS = 2.0  # each state starts with this many of the class's average observation
_PRIOR_MOVES = 0.05  # so that no forward move is impossible, however few the examples


class Expected(NamedTuple):
    """How often the training sequences use each part of a model."""

    occupancy: Floats  # (observations, states)
    moves: Floats  # (from, to)


def fit_hmm(observations: Observations, states: int, kinds: int, iterations: int = _ITERATIONS) -> Hmms:
    hmm = maximise(observations, _evenly_spread(observations.lengths, states), kinds)
    for _ in range(iterations):
        hmm = maximise(observations, expect(hmm, observations), kinds)
    return hmm


def join(hmms: Sequence[Hmms]) -> Hmms:
    return Hmms(*(np.concatenate([getattr(hmm, field.name) for hmm in hmms]) for field in fields(Hmms)))


def expect(hmm: Hmms, observations: Observations) -> Expected:
    """The scaled forward-backward algorithm, on all sequences together."""
    emitted, transitions = hmm.emissions(observations)[0], hmm.transitions[0]
    lengths = observations.lengths
    starts = lengths.cumsum() - lengths
    later_steps = [starts[lengths > step] + step for step in range(1, lengths.max())]

    forward = np.empty_like(emitted)
    forward[starts] = _normalised(hmm.start[0] * emitted[starts])
    for now in later_steps:
        forward[now] = _normalised(forward[now - 1] @ transitions * emitted[now])

    backward = np.empty_like(emitted)
    backward[starts + lengths - 1] = hmm.finish[0]
    moves = np.zeros_like(transitions)
    for now in reversed(later_steps):
        ahead = _normalised(emitted[now] * backward[now])
        backward[now - 1] = ahead @ transitions.T
        evidence = np.vecdot(forward[now - 1], backward[now - 1])
        moves += forward[now - 1].T @ (ahead / evidence[:, None])
    return Expected(_normalised(forward * backward), moves * transitions)


def maximise(observations: Observations, expected: Expected, kinds: int) -> Hmms:
    occupancy, values = expected.occupancy, observations.values
    states = occupancy.shape[1]
    ends = observations.lengths.cumsum()

    start = _normalised(occupancy[ends - observations.lengths].sum(axis=0) + _PRIOR_MOVES)
    leaving = np.column_stack((expected.moves, occupancy[ends - 1].sum(axis=0)))
    leaving = _normalised(np.triu(leaving + _PRIOR_MOVES))

    weights = _normalised(occupancy.T + _PRIOR_OBSERVATIONS / len(values))
    means = weights @ values
    variances = np.maximum(weights @ values**2 - means**2, 0) + _MIN_VARIANCE
    kind_shares = _normalised(weights @ np.eye(kinds)[observations.kinds] + 0.01)
    parameters = (start, leaving[:, :states], leaving[:, states], kind_shares, means, variances)
    return Hmms(*(parameter[None] for parameter in parameters))


def _evenly_spread(lengths: Indices, states: int) -> Expected:
    """A first guess: each observation is near the state that matches its progress through the sequence."""
    step = np.arange(lengths.sum()) - (lengths.cumsum() - lengths).repeat(lengths)
    progress = (step + 0.5) / lengths.repeat(lengths)
    distance = progress[:, None] * states - (np.arange(states) + 0.5)
    occupancy = _normalised(np.exp(-0.5 * distance**2))
    later = np.flatnonzero(step)
    return Expected(occupancy, occupancy[later - 1].T @ occupancy[later])


def _normalised(weights: Floats) -> Floats:
    shares: Floats = weights / weights.sum(axis=-1, keepdims=True)
    return shares
