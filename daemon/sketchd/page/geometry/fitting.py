"""From a label and its ink to a `Geometry`, and a verdict on whether the ink supports that label."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import islice
from typing import NamedTuple

from sketchd.features.arrays import Floats
from sketchd.page.geometry import arrows, connectors, polygons, rounded
from sketchd.page.geometry.dashes import MOST_DASHES
from sketchd.page.geometry.figure import Figure, Placement
from sketchd.page.geometry.plane import area
from sketchd.page.geometry.sampling import Sample, sample
from sketchd.page.geometry.support import Comparison
from sketchd.protocol import Geometry

_MOST_STROKES = MOST_DASHES  # bounds the cost
_LEAST_AREA = 0.002  # of the hull of a shape that is not flat
_LEAST_SPAN = 0.02  # from tail to head; with less, a route is a closed outline
_LEAST_SHAFT = 0.9  # likewise, in lengths of an arrow's barb

# Beyond these, ink is unlike an outline even if its label is certain.
_MOST_MEAN_GAP = 0.045  # from the ink to the outline
_MOST_STRAY_GAP = 0.25  # from any of the ink
_MOST_HEADLESS_GAP = 0.15  # likewise, for an arrow in which no head was found
_MOST_BARE_GAP = 0.2  # from the middle of any side of the outline to the ink

# Beyond these, ink does not support an outline.
_LEAST_COVER = 0.7  # the ink's length over the outline's
_MOST_OPENING = 0.14  # from the middle of any side to the ink
_CLOSE_MEAN_GAP = 0.01  # a box that fits closer is no trapezoid, and that test can be saved
_THIN_MEAN_GAP = 0.007  # from the ink to a closed outline that has no breadth,
_MEAN_GAP_SLOPE = 0.07  # and more for each unit of breadth: any flat ink is near a flat box

# Within these, ink is neat. A letter or a filled dot at the end of a line passes for a head only beyond them.
_NEAT_MEAN_GAP, _NEAT_STRAY_GAP, _NEAT_COVER = 0.016, 0.085, 1.35


class _Kind(NamedTuple):
    fits: Callable[[Sample, bool], Iterable[Figure]]  # likeliest first, and in the same order if snapped
    may_be_flat: bool = False
    is_followed: bool = False  # its corners are found along the strokes, which takes a fine sample
    least_vertices: int = 0  # with fewer it is some other kind
    has_parallel_sides: bool = False
    most_mean_gap: float = _MOST_MEAN_GAP
    most_wander: float = _MOST_STRAY_GAP  # of any ink that supports it; less for a plain stroke


def _only(fit: Callable[[Sample, bool], Figure]) -> Callable[[Sample, bool], list[Figure]]:
    return lambda ink, snap: [fit(ink, snap)]


FITS = {
    "line": _Kind(_only(connectors.fit_line), may_be_flat=True, most_wander=0.1),
    "polyline": _Kind(_only(connectors.fit_polyline), may_be_flat=True, is_followed=True, least_vertices=3),
    "curve": _Kind(_only(connectors.fit_curve), may_be_flat=True, is_followed=True),
    # Heads come in many styles, and all are redrawn in one.
    "arrow": _Kind(arrows.fit_arrows, may_be_flat=True, is_followed=True, most_mean_gap=0.07),
    "arc": _Kind(_only(rounded.fit_arc), most_wander=0.07),
    "ellipse": _Kind(_only(rounded.fit_ellipse)),
    "stadium": _Kind(_only(rounded.fit_stadium)),
    "cylinder": _Kind(_only(rounded.fit_cylinder)),
    "rectangle": _Kind(_only(polygons.fit_rectangle), has_parallel_sides=True),
    "diamond": _Kind(_only(polygons.fit_diamond)),
    "parallelogram": _Kind(_only(polygons.fit_parallelogram), has_parallel_sides=True),
    "triangle": _Kind(_only(partial(polygons.fit_convex, 3))),
    "pentagon": _Kind(_only(partial(polygons.fit_convex, 5))),
    "hexagon": _Kind(_only(partial(polygons.fit_convex, 6))),
    "polygon": _Kind(_only(polygons.fit_polygon), is_followed=True, least_vertices=4),
    "star": _Kind(_only(polygons.fit_star)),
    "check": _Kind(_only(polygons.fit_check)),
    "cross": _Kind(_only(polygons.fit_cross)),
}


class Fit:
    """A label's outline, fitted to ink. It is judged unsnapped, since snapping moves it off the ink."""

    def __init__(self, label: str, ink: Sample, figure: Figure, rank: int) -> None:
        self._label, self._kind, self._ink = label, FITS[label], ink
        self.figure, self._rank = figure, rank  # among the figures of its kind for this ink

    @cached_property
    def _comparison(self) -> Comparison:
        return Comparison(self.figure, self._ink)

    @property
    def misfit(self) -> float:
        """The mean distance from the ink to the outline, as a share of the diagonal."""
        return self._comparison.mean_gap

    @property
    def size(self) -> float:
        """The diagonal of the ink."""
        return self._ink.size

    @property
    def tail(self) -> complex:
        """Where a connector starts, on the page."""
        assert self.figure.ends, "only a connector has a tail"
        return self._ink.origin + self._ink.size * self.figure.ends[0]

    @property
    def heads(self) -> list[tuple[complex, complex, float]]:
        """The tip, heading and size of each arrowhead, on the page."""
        origin, size = self._ink.origin, self._ink.size
        return [
            (origin + size * head.tip, 2 * head.tip - head.left - head.right, size * head.size)
            for head in self.figure.heads
        ]

    @cached_property
    def is_faithful(self) -> bool:
        """Whether the outline can stand in for the ink, with nothing lost."""
        return self._is_like(self.figure, self._comparison) and self._comparison.explains_every_stroke

    @cached_property
    def is_supported(self) -> bool:
        """Whether, besides, all that the label implies was drawn."""
        figure, kind, ink = self.figure, self._kind, self._ink
        if not _has_its_heads(figure) or len(figure.vertices or ()) < kind.least_vertices:
            return False
        if not self.is_faithful or (self._comparison.cover < _LEAST_COVER and not figure.is_dashed):
            return False
        if self._comparison.bare_gap > _MOST_OPENING or self._comparison.stray_gap > kind.most_wander:
            return False
        if figure.contours[0].is_closed and self.misfit > _THIN_MEAN_GAP + _MEAN_GAP_SLOPE * ink.breadth:
            return False
        if self._label == "diamond" and polygons.is_oblong(ink):
            return False
        if self._label == "parallelogram" and not polygons.leans(figure.vertices or ()):
            return False
        return not (kind.has_parallel_sides and self.misfit > _CLOSE_MEAN_GAP and polygons.is_trapezoid(ink))

    @property
    def is_neat(self) -> bool:
        """Whether it is supported so closely that the fit may overrule the model."""
        return (
            self.is_supported
            and self.misfit < _NEAT_MEAN_GAP
            and self._comparison.stray_gap < _NEAT_STRAY_GAP
            and self._comparison.cover < _NEAT_COVER
        )

    def geometry(self, *, snap: bool) -> Geometry:
        figure = self.figure
        if snap:
            snapped = next(islice(self._kind.fits(self._ink, True), self._rank, None))
            if self._is_like(snapped, Comparison(snapped, self._ink)):
                figure = snapped
        return Placement(self._ink.origin, self._ink.size).geometry(self._label, figure)

    def _is_like(self, figure: Figure, comparison: Comparison) -> bool:
        least_span = max([_LEAST_SPAN, *(_LEAST_SHAFT * head.size for head in figure.heads)])
        most_stray_gap = _MOST_STRAY_GAP if _has_its_heads(figure) else _MOST_HEADLESS_GAP
        return (
            not (figure.ends and abs(figure.ends[1] - figure.ends[0]) < least_span)
            and comparison.mean_gap <= self._kind.most_mean_gap
            and comparison.stray_gap <= most_stray_gap
            and comparison.bare_gap <= _MOST_BARE_GAP
        )


def _has_its_heads(figure: Figure) -> bool:
    return all(head.is_drawn for head in figure.heads)


def _fits(label: str, ink: Sequence[Floats]) -> Iterator[Fit]:
    kind = FITS.get(label)
    if not kind or len(ink) > _MOST_STROKES or not (sampled := sample(ink, is_fine=kind.is_followed)):
        return
    if kind.may_be_flat or area(sampled.hull) >= _LEAST_AREA:
        for rank, figure in enumerate(kind.fits(sampled, False)):
            yield Fit(label, sampled, figure, rank)


def fit_outline(label: str, ink: Sequence[Floats]) -> Fit | None:
    """`ink` has a (points, 2) array a stroke. None if the label has no outline, or this ink can have none."""
    fits = []
    for fit in _fits(label, ink):
        if fit.is_supported:
            return fit
        fits.append(fit)
    return next((fit for fit in fits if fit.is_faithful), fits[0]) if fits else None


def supported_fit(label: str, ink: Sequence[Floats]) -> Fit | None:
    """The same if the ink supports the label, and otherwise None, which is quicker to find."""
    return next((fit for fit in _fits(label, ink) if fit.is_supported), None)


def fit_geometry(label: str, ink: Sequence[Floats], *, snap: bool = True) -> Geometry | None:
    """For a label that is already decided. None if the ink is unlike the outline, or has a stroke besides."""
    fit = fit_outline(label, ink)
    return fit.geometry(snap=snap) if fit and fit.is_faithful else None
