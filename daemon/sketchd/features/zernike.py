"""Zernike moment magnitudes (Hse and Newton 2004), integrated along the ink with no bitmap."""

from functools import cache
from math import factorial

import numpy as np

from sketchd.features.arrays import TINY, Floats, Points
from sketchd.features.groups import Groups


def zernike(groups: Groups, order: int) -> Floats:
    """(groups, moments) for the smallest disc about the centre of mass that holds the ink."""
    middle, _, weight = groups.segments
    radius = np.maximum.reduceat(np.abs(middle).max(axis=1), groups.starts) + TINY
    in_disc = middle * (1 / radius)[groups.owner, None]
    # Orders 0 and 1 are the same for all ink that is centred and weighs 1.
    return magnitudes(in_disc, weight, groups.membership, order)[:, 2:]


def magnitudes(points: Points, weight: Floats, membership: Floats, order: int) -> Floats:
    """|A(n, m)|, ordered by n then m, of the weighted points in the rows that each group has."""
    powers = np.empty((order + 1, *points.shape), dtype=points.dtype)
    powers[0] = 1
    for exponent in range(order):
        np.multiply(powers[exponent], points, out=powers[exponent + 1])
    conjugates = powers[: order // 2 + 1].conj() * weight
    monomials = conjugates.transpose(1, 0, 2) @ powers.transpose(1, 2, 0)
    # In real numbers, since OpenBLAS hands even a small complex product to its threads, and waits for them.
    flat = monomials.reshape(len(points), -1)
    real, imaginary = membership @ np.array((flat.real, flat.imag)) @ _polynomials(order)
    moments: Floats = np.hypot(real, imaginary)
    return moments


@cache
def _polynomials(order: int) -> Floats:
    """Each Zernike polynomial as a column of coefficients of conj(z)^k z^(k + m)."""
    columns = []
    for n in range(order + 1):
        for m in range(n % 2, n + 1, 2):
            column = np.zeros((order // 2 + 1, order + 1))
            for k in range((n - m) // 2 + 1):
                s = (n - m) // 2 - k
                column[k, k + m] = (
                    (-1) ** s * factorial(n - s) / (factorial(s) * factorial(k + m) * factorial(k))
                )
            columns.append(column.ravel() * (n + 1) / np.pi)
    return np.column_stack(columns)
