"""From a label and its ink to a `Geometry`."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from sketchd.features.arrays import Floats
from sketchd.page.geometry import connectors, polygons, rounded
from sketchd.page.geometry.figure import Figure, Placement
from sketchd.page.geometry.plane import area, distances
from sketchd.page.geometry.sampling import Sample, sample
from sketchd.protocol import Geometry

_Fit = Callable[[Sample, bool], Figure]

_MAY_BE_FLAT: dict[str, _Fit] = {
    "line": connectors.fit_line,
    "polyline": connectors.fit_polyline,
    "arrow": connectors.fit_arrow,
}
FITS: dict[str, _Fit] = _MAY_BE_FLAT | {
    "arc": rounded.fit_arc,
    "ellipse": rounded.fit_ellipse,
    "stadium": rounded.fit_stadium,
    "cylinder": rounded.fit_cylinder,
    "rectangle": polygons.fit_rectangle,
    "diamond": polygons.fit_diamond,
    "parallelogram": polygons.fit_parallelogram,
    "triangle": partial(polygons.fit_polygon, 3),
    "pentagon": partial(polygons.fit_polygon, 5),
    "hexagon": partial(polygons.fit_polygon, 6),
    "star": polygons.fit_star,
    "check": polygons.fit_check,
    "cross": polygons.fit_cross,
}

_MOST_STROKES = 64  # bounds the cost
_LEAST_AREA = 0.002  # of the hull of a shape that is not flat
_LEAST_SPAN = 0.02  # from tail to head; with less, a route is a closed outline
_MOST_MEAN_GAP = 0.045  # from the ink to the outline
_MOST_ARROW_GAP = 0.07  # heads come in many styles, and all are redrawn in one
_MOST_STRAY_GAP = 0.25  # from any of the ink
_MOST_BARE_GAP = 0.2  # from the middle of any side of the outline to the ink


def fit_geometry(label: str, ink: Sequence[Floats], *, snap: bool = True) -> Geometry | None:
    """`ink` has a (points, 2) array a stroke. None if the label has no outline, or the ink is unlike it."""
    if label not in FITS or len(ink) > _MOST_STROKES or not (sampled := sample(ink)):
        return None
    if label not in _MAY_BE_FLAT and area(sampled.hull) < _LEAST_AREA:
        return None
    # Snapping moves an outline off its ink, which must not cost a rough shape its geometry.
    for snapped in (True, False) if snap else (False,):
        figure = FITS[label](sampled, snapped)
        if _is_like(figure, sampled, _MOST_ARROW_GAP if label == "arrow" else _MOST_MEAN_GAP):
            return Placement(sampled.origin, sampled.size).geometry(label, figure)
    return None


def _is_like(figure: Figure, ink: Sample, most_mean_gap: float) -> bool:
    """A trained model may use one of our labels for something else."""
    if figure.ends and abs(figure.ends[1] - figure.ends[0]) < _LEAST_SPAN:
        return False
    paths = [contour.flattened() for contour in figure.contours]
    starts = np.array([point for path in paths for point in path[:-1]])
    ends = np.array([point for path in paths for point in path[1:]])
    gaps = distances(ink.points, starts, ends).min(axis=0)
    bare_gap = np.abs(((starts + ends) / 2)[:, None] - ink.points).min(axis=1).max()
    return bool(gaps.mean() <= most_mean_gap and gaps.max() <= _MOST_STRAY_GAP and bare_gap <= _MOST_BARE_GAP)
