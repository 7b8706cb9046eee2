"""Open paths of one stroke, about 1 long: connectors without a head, and the shafts of arrows."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from sketchd.features.arrays import Points
from sketchd_training.synthesis.curves import (
    any_heading,
    bow,
    circular,
    either_way,
    spread_between,
    stretched,
    waves,
)
from sketchd_training.synthesis.phrases import weighted

_ALONG = np.linspace(0, 1, 150)


def elbows(rng: Generator) -> Points:
    """Two to four legs at right angles, the longest of length 1."""
    count = rng.choice([2, 2, 2, 3, 3, 4])
    legs = rng.uniform(0.15, 1, count)
    side = rng.choice([1j, -1j])
    headings = np.where(rng.random(count) < 0.7, side, -side).cumprod()
    if count > 3:  # or it might close
        legs[[0, -1]] *= 0.3
    return np.concatenate(([0], (headings * legs / legs.max()).cumsum()))


def s_bend(rng: Generator) -> Points:
    """From 0 to 1, bending one way and then the other."""
    if rng.random() < 0.5:  # it leaves and arrives level, as between two boxes
        path = _ALONG + 1j * rng.uniform(0.45, 1.3) / (1 + np.exp((0.5 - _ALONG) * rng.uniform(10, 18)))
    else:
        path = _ALONG + 1j * rng.uniform(0.08, 0.3) * np.sin(2 * np.pi * _ALONG ** rng.uniform(0.75, 1.3))
    return _from_0_to_1(path if rng.random() < 0.5 else path.conj())


def wave(rng: Generator) -> Points:
    """From about 0 to about 1, with up to about three periods."""
    periods = rng.uniform(1.1, 3.3)
    phase = (
        2 * np.pi * periods * _ALONG + rng.uniform(0, 7) + rng.uniform(0, 0.3) * waves(rng, len(_ALONG), 1)
    )
    height = spread_between(rng, 0.12, 0.55) / periods * np.exp(rng.normal(0, 0.4) * (_ALONG - 0.5))
    path: Points = _ALONG + 1j * height * np.sin(phase)
    return path


def _from_0_to_1(path: Points) -> Points:
    scaled: Points = (path - path[0]) / (path[-1] - path[0])
    return scaled


def _meander(rng: Generator) -> Points:
    """Two to four bends of unlike length, to each side in turn."""
    count = rng.choice([2, 2, 3, 3, 4])
    bends = rng.uniform(1.1, 3, count) * np.resize([1, -1], count) * rng.choice([1, -1])
    rates = [
        np.hanning(steps) * 2 * bend / steps
        for bend, steps in zip(bends, rng.integers(20, 50, count), strict=True)
    ]
    path: Points = np.exp(1j * np.concatenate(rates).cumsum()).cumsum()
    return _from_0_to_1(path)


def _bell(rng: Generator) -> Points:
    hump = np.exp(-(((_ALONG - rng.uniform(0.4, 0.6)) / rng.uniform(0.14, 0.22)) ** 2))
    path: Points = _ALONG - 1j * rng.uniform(0.25, 0.7) * hump
    return path


def _line(rng: Generator) -> Points:
    return np.array([0, any_heading(rng, 0.3)])


def _arc(rng: Generator) -> Points:
    kind = rng.random()
    if kind < 0.3:
        path = bow(0, 1, rng.uniform(0.13, 0.6))
    elif kind < 0.45:  # a deep parabola, as on a plot
        across = np.linspace(-rng.uniform(0.7, 1), 1, 60)
        path = across / 2 + 1j * rng.uniform(0.5, 1.2) * across**2
    else:
        path = stretched(circular(rng.uniform(0, 7), rng.uniform(1.3, 4.6)), rng.uniform(1, 1.4))
    return either_way(path, rng) * any_heading(rng, 0.4)


def _curve(rng: Generator) -> Points:
    path = weighted({wave: 4, s_bend: 3, _meander: 2.5, _bell: 0.5}, rng)(rng)
    return path * (1 if rng.random() < 0.3 else any_heading(rng, 0.3))


def _polyline(rng: Generator) -> Points:
    return weighted({_square_path: 4, _crooked_path: 3.5, _zigzag: 2.5}, rng)(rng)


def _square_path(rng: Generator) -> Points:
    if rng.random() < 0.8:
        return elbows(rng) * any_heading(rng, 0.9)
    count = rng.integers(4, 12)
    headings = np.resize([1, 1j] if rng.random() < 0.5 else [1, 1j, 1, -1j], count)  # steps, or a square wave
    legs = np.resize(rng.uniform(0.6, 1, 2), count) * rng.uniform(0.85, 1.15, count)
    path: Points = np.append(0, (headings * legs).cumsum()) / count * 2
    return path * any_heading(rng, 0.9)


def _crooked_path(rng: Generator) -> Points:
    legs = rng.uniform(0.4, 1, rng.choice([2, 2, 2, 3, 3, 3, 4, 4, 5, 6, 7, 9]))
    sides = np.resize([1, -1], len(legs)) * rng.choice([1, -1])
    headings = sides * rng.uniform(0.35, 1.2, len(legs))
    if len(legs) == 3 and rng.random() < 0.4:  # both corners turn the same way
        headings = np.cumsum(sides[0] * rng.uniform(0.8, 1.6, 3))
    path: Points = np.append(0, (legs * np.exp(1j * headings)).cumsum()) * any_heading(rng, 0.2)
    middle = path[1] - (path[0] + path[-1]) / 2
    is_like_check = len(legs) == 2 and middle.imag > 0.7 * abs(middle)
    return -path if is_like_check else path


def _zigzag(rng: Generator) -> Points:
    count = rng.integers(4, 12)
    teeth = np.resize([0.5, -0.5], count + 1) * spread_between(rng, 0.7, 2.5) * rng.choice([1, -1])
    errors = rng.normal(0, rng.uniform(0, 0.12), (count + 1, 2)) @ (1, 1j)
    path: Points = (np.arange(count + 1) + 1j * teeth + errors) / count
    return path * (1 if rng.random() < 0.4 else any_heading(rng, 0.4))


CONNECTORS: dict[str, Callable[[Generator], Points]] = {
    "arc": _arc,
    "curve": _curve,
    "line": _line,
    "polyline": _polyline,
}
