"""Lines, polylines and curves: shapes that run from a tail to a head, and have no arrowhead."""

from itertools import chain

import numpy as np

from sketchd.page.geometry.dashes import LEAST_DASHES, count_dashes
from sketchd.page.geometry.figure import Contour, Figure
from sketchd.page.geometry.routes import corners_of, joints, open_route
from sketchd.page.geometry.sampling import Sample
from sketchd.page.geometry.sides import Side, fit_open
from sketchd.page.geometry.splines import fit_spline


def fit_line(ink: Sample, snap: bool) -> Figure:
    middle = complex(ink.points.mean())
    offsets = ink.points - middle
    side = Side(middle, complex(offsets @ offsets))
    direction = (side.level() if snap else side).direction
    along = (offsets * direction.conjugate()).real
    ends = ink.as_drawn(middle + float(along.min()) * direction, middle + float(along.max()) * direction)
    return Figure([Contour(ends)], ends, ends=ends, is_dashed=_is_dashed(ink))


def fit_polyline(ink: Sample, snap: bool) -> Figure:
    vertices = fit_open(ink.points, corners_of(joints(open_route(ink)), ink), snap)
    return Figure([Contour(vertices)], vertices, ends=(vertices[0], vertices[-1]))


def fit_curve(ink: Sample, snap: bool) -> Figure:
    start, bends = fit_spline(np.array(list(chain(*open_route(ink)))))
    vertices = [start, *(bend.end for bend in bends)]
    return Figure([Contour([start, *bends])], vertices, ends=(start, vertices[-1]))


def _is_dashed(ink: Sample) -> bool:
    if len(ink.strokes) < LEAST_DASHES:
        return False
    starts, ends = np.array([(stroke[0], stroke[-1]) for stroke in ink.strokes]).T
    return count_dashes(starts, ends, np.array(ink.lengths)) == len(ink.strokes)
