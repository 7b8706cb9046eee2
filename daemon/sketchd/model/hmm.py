"""Score observation sequences against one left-to-right HMM a class, all at once.

A state emits a discrete kind and a Gaussian vector together. Every sequence closes with the end observation,
which only the end state emits. That state never leaves, so padding a short sequence with more end
observations changes nothing, and sequences of any lengths can step together.
"""

from dataclasses import asdict, dataclass
from functools import cached_property
from io import BytesIO
from typing import Self

import numpy as np

from sketchd.features.arrays import Floats
from sketchd.features.observations import Observations

# No observation is less likely than this, so one wild primitive cannot rule a class out.
LOG_EMISSION_FLOOR = -14.0
_RESCALE_EVERY = 12  # steps; too few for float64 to underflow, given the floors
_LEAST_PROBABILITY = 1e-300


@dataclass(frozen=True, eq=False)
class Hmms:
    """Parameters of all classes. The end state is left out: `finish` is the chance of moving to it."""

    start: Floats  # (classes, states)
    transitions: Floats  # (classes, from, to)
    finish: Floats  # (classes, states)
    kinds: Floats  # (classes, states, kinds)
    means: Floats  # (classes, states, values)
    variances: Floats  # (classes, states, values)

    @classmethod
    def from_npz(cls, content: bytes) -> Self:
        with np.load(BytesIO(content), allow_pickle=False) as arrays:
            return cls(**arrays)

    def to_npz(self) -> bytes:
        content = BytesIO()
        np.savez(content, **asdict(self))
        return content.getvalue()

    def emissions(self, observations: Observations) -> Floats:
        """(classes, observations, states): the density of each observation in each state."""
        values = observations.values
        terms = np.concatenate((self._one_hot[observations.kinds], values, values * values), axis=1)
        log_density = terms @ self._emission_weights
        density: Floats = np.exp(
            np.maximum(log_density, LOG_EMISSION_FLOOR, out=log_density), out=log_density
        )
        return density

    def log_likelihoods(self, observations: Observations) -> Floats:
        """(sequences, classes), by the forward algorithm."""
        lengths = observations.lengths
        classes, states = self.start.shape
        count = len(observations.kinds)
        emitted = np.zeros((classes, count + 1, states + 1))
        emitted[:, :count, :states] = self.emissions(observations)
        emitted[:, count, states] = 1
        steps = np.arange(lengths.max() + 1)[:, None]
        observation_at = np.where(steps < lengths, lengths.cumsum() - lengths + steps, count)

        start, transitions = self._with_end_state
        forward = emitted.take(observation_at[0], axis=1) * start
        log_scale = 0
        for step in range(1, len(steps)):
            forward = forward @ transitions
            forward *= emitted.take(observation_at[step], axis=1)
            if step % _RESCALE_EVERY == 0:
                scale = forward.sum(axis=2) + _LEAST_PROBABILITY
                forward /= scale[:, :, None]
                log_scale += np.log(scale)
        scores: Floats = np.log(forward[:, :, states] + _LEAST_PROBABILITY) + log_scale
        return scores.T

    @cached_property
    def _one_hot(self) -> Floats:
        return np.eye(self.kinds.shape[2])

    @cached_property
    def _emission_weights(self) -> Floats:
        """(classes, terms, states): log density is linear in the one-hot kind, values and their squares."""
        precision = 1 / self.variances
        constant = -0.5 * (np.log(2 * np.pi * self.variances) + self.means**2 * precision).sum(axis=2)
        weights = (np.log(self.kinds) + constant[:, :, None], self.means * precision, -0.5 * precision)
        return np.concatenate(weights, axis=2).transpose(0, 2, 1).copy()

    @cached_property
    def _with_end_state(self) -> tuple[Floats, Floats]:
        transitions = np.pad(self.transitions, ((0, 0), (0, 1), (0, 1)))
        transitions[:, :-1, -1] = self.finish
        transitions[:, -1, -1] = 1
        return np.pad(self.start, ((0, 0), (0, 1)))[:, None], transitions
