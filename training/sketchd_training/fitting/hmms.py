"""Fit one class's left-to-right HMM by expectation maximisation or by segmental Viterbi training."""

from collections.abc import Sequence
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


def fit_by_em(observations: Observations, states: int, kinds: int, *, end_observation: bool = True) -> Hmms:
    """Without the end observation, a sequence may stop in any state at no cost."""
    hmm = maximise(observations, _evenly_spread(observations.lengths, states), kinds, end_observation)
    for _ in range(_ITERATIONS):
        hmm = maximise(observations, expect(hmm, observations), kinds, end_observation)
    return hmm


def fit_by_viterbi(observations: Observations, states: int) -> Hmms:
    """Segmental training, for sequences of one kind and `states` long, from one observation a state."""
    paths = np.tile(np.arange(states), (len(observations.lengths), 1))
    for _ in range(_ITERATIONS):
        occupancy = np.eye(states)[paths]
        moves = np.einsum("nti,ntj->ij", occupancy[:, :-1], occupancy[:, 1:])
        hmm = maximise(observations, Expected(occupancy.reshape(-1, states), moves), kinds=1)
        paths, before = best_paths(hmm, observations), paths
        if (paths == before).all():
            break
    return hmm


def best_paths(hmm: Hmms, observations: Observations) -> Indices:
    """(sequences, steps): the likeliest states for sequences of one length, by the Viterbi algorithm."""
    sequences = np.arange(len(observations.lengths))
    emitted = np.log(hmm.emissions(observations)[0]).reshape(len(sequences), observations.lengths[0], -1)
    with np.errstate(divide="ignore"):  # moves to the left are impossible
        moves = np.log(hmm.transitions[0])
    best = [np.log(hmm.start[0]) + emitted[:, 0]]
    for step in range(1, emitted.shape[1]):
        best.append((best[-1][:, :, None] + moves).max(axis=1) + emitted[:, step])
    states = [(best.pop() + np.log(hmm.finish[0])).argmax(axis=1)]
    while best:
        states.append((best.pop() + moves[:, states[-1]].T).argmax(axis=1))
    return np.column_stack(states[::-1])


def join(hmms: Sequence[Hmms]) -> Hmms:
    """All classes in one set of arrays. Smaller models gain states that cannot be reached."""
    most = max(hmm.start.shape[1] for hmm in hmms)
    padded = []
    for hmm in hmms:
        same, more = (0, 0), (0, most - hmm.start.shape[1])
        start, finish = (np.pad(chances, (same, more)) for chances in (hmm.start, hmm.finish))
        emission = (
            np.pad(values, (same, more, same), "edge") for values in (hmm.kinds, hmm.means, hmm.variances)
        )
        padded.append((start, np.pad(hmm.transitions, (same, more, more)), finish, *emission))
    return Hmms(*map(np.concatenate, zip(*padded, strict=True)))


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


def maximise(
    observations: Observations, expected: Expected, kinds: int, end_observation: bool = True
) -> Hmms:
    occupancy, values = expected.occupancy, observations.values
    states = occupancy.shape[1]
    ends = observations.lengths.cumsum()

    start = _normalised(occupancy[ends - observations.lengths].sum(axis=0) + _PRIOR_MOVES)
    leaving = np.column_stack((expected.moves, occupancy[ends - 1].sum(axis=0)))
    leaving = _normalised(np.triu(leaving + _PRIOR_MOVES))
    if not end_observation:
        leaving = np.column_stack((_normalised(leaving[:, :states]), np.ones(states)))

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
