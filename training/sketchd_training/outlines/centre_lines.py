"""Many icon sets draw a line as a thin filled shape. A person draws its middle, not both its edges.

The middle is the medial axis: the edges of the Voronoi diagram of the contours that lie inside them.
"""

from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise

import numpy as np
from scipy.spatial import KDTree, QhullError, Voronoi

from sketchd.features.arrays import Floats, Mask, Points
from sketchd_training.outlines.paths import joined
from sketchd_training.synthesis.curves import Outline, distances, evenly

_STEP = 0.004  # between samples of the contours; lengths are in diagonals of the whole symbol
_MAX_SAMPLES = 4000
_THICKEST = 0.095  # the largest disc that fits in a line has this radius
_LEAST_LENGTH = 4  # of a line, in radii; less is a blob
_SPUR = 2.2  # in radii: a branch that ends this near to its fork only leads into a corner


def centre_lines(contours: Outline, *, even_odd: bool) -> Outline:
    """Of a filled shape; or its contours, if it is solid and so is drawn by its edge."""
    lengths = [distances(contour)[-1] for contour in contours]
    step = max(_STEP, sum(lengths) / _MAX_SAMPLES)
    rings = [evenly(each, int(length / step) + 5) for each, length in zip(contours, lengths, strict=True)]
    samples = np.concatenate([ring[1:] for ring in rings]).view(np.float64).reshape(-1, 2)
    try:
        diagram = Voronoi(samples, qhull_options="Qbb QJ")
    except QhullError:
        return contours
    vertices = diagram.vertices @ (1, 1j)
    radii = KDTree(samples).query(diagram.vertices)[0]
    inside = np.append(_is_inside(vertices, rings, even_odd), False)  # vertex -1 is at infinity
    edges = np.array(diagram.ridge_vertices)
    edges = edges[inside[edges].all(axis=1)]
    if not len(edges) or radii[edges].max() > _THICKEST:
        return contours

    branches = _without_spurs(_branches(edges.tolist()), vertices, radii)
    if not branches:
        return contours
    radius = float(np.median(radii[np.concatenate(branches)]))
    lines = [vertices[branch] for branch in branches]
    lines = joined([line for line in lines if distances(line)[-1] > radius], 1.5 * radius)
    if sum(distances(line)[-1] for line in lines) <= _LEAST_LENGTH * radius:
        return contours
    on_lines = np.concatenate(lines)
    dots = [ring for ring in rings if np.abs(ring[:, None] - on_lines).min() > 2 * radius]
    return lines + dots


def _is_inside(points: Points, rings: Outline, even_odd: bool) -> Mask:
    windings = np.zeros(len(points), int)
    for ring in rings:
        for start, end in zip(ring[:-1].tolist(), ring[1:].tolist(), strict=True):
            crossing = (start.imag <= points.imag).astype(int) - (end.imag <= points.imag)
            windings += crossing * (crossing * ((points - start) * (end - start).conjugate()).imag > 0)
    is_inside: Mask = (windings % 2 if even_odd else windings) != 0
    return is_inside


def _branches(edges: Iterable[Iterable[int]]) -> list[list[int]]:
    """The runs of vertices between forks and dead ends, and the loops that have neither."""
    neighbours = defaultdict(list)
    for one, other in edges:
        neighbours[one].append(other)
        neighbours[other].append(one)
    stops = {vertex for vertex, others in neighbours.items() if len(others) != 2}
    branches = []
    for start in [*sorted(stops), *neighbours]:
        while neighbours[start]:
            branch = [start]
            while neighbours[last := branch[-1]] and (len(branch) == 1 or last not in stops):
                branch.append(neighbours[last].pop())
                neighbours[branch[-1]].remove(last)
            branches.append(branch)
    return branches


def _without_spurs(branches: list[list[int]], vertices: Points, radii: Floats) -> list[list[int]]:
    while branches:
        degrees = np.bincount([branch[end] for branch in branches for end in (0, -1)])
        kept = [
            branch
            for branch in branches
            if not any(
                degrees[tip] == 1 < degrees[fork]
                and abs(vertices[tip] - vertices[fork]) < _SPUR * radii[fork]
                for tip, fork in ((branch[0], branch[-1]), (branch[-1], branch[0]))
            )
        ]
        if len(kept) == len(branches):
            break
        branches = _branches(edge for branch in kept for edge in pairwise(branch))
    return branches
