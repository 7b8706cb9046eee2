"""The lines that a person would draw to copy an SVG file."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import svgelements

from sketchd.errors import InkError
from sketchd.features.arrays import Points
from sketchd.ink.drawing import MAX_COORDINATE
from sketchd.page.geometry.plane import area
from sketchd_training.fitting.corpus import MAX_STROKES
from sketchd_training.outlines.centre_lines import centre_lines
from sketchd_training.outlines.document import parse
from sketchd_training.outlines.paths import joined, simplified
from sketchd_training.synthesis.curves import Outline, bounds, closed, without_repeats

_MAX_CONTOURS = 200
_CURVE_POINTS = 12
_BACKGROUND_SHARE = 0.9  # of the page
_TOLERANCE = 0.003  # of the diagonal
_MEETING = 0.01
_HEAD_SHARE = 0.2  # of the size of the path that it ends
_BARB = np.exp(0.5j)


class _Figure(NamedTuple):
    contours: Outline
    is_stroked: bool
    is_even_odd: bool


def read_outline(path: Path) -> Outline:
    """Centred on 0, with a diagonal of about 1."""
    try:
        return _outline(parse(path))
    except InkError as error:
        raise InkError(f"{path}: {error}") from None


def _outline(document: svgelements.SVG) -> Outline:
    figures = list(_figures(document))
    if not figures:
        raise InkError("it has no visible path or shape; convert any text to paths, and trace any picture")
    if sum(len(figure.contours) for figure in figures) > _MAX_CONTOURS:
        raise InkError(f"it has over {_MAX_CONTOURS} paths, too many for a symbol; simplify it")
    while len(figures) > 1 and _is_background(figures[0], document):
        del figures[0]
    centre, extent = bounds([contour for figure in figures for contour in figure.contours])
    paths: Outline = []
    for figure in figures:
        contours = [(contour - centre) / abs(extent) for contour in figure.contours]
        paths += contours if figure.is_stroked else centre_lines(contours, even_odd=figure.is_even_odd)
    outline = [simplified(path, _TOLERANCE) for path in joined(paths, _MEETING)]
    if len(outline) > MAX_STROKES:
        raise InkError(
            f"it takes {len(outline)} strokes, and a symbol has at most {MAX_STROKES}; simplify it"
        )
    return outline


def _figures(element: svgelements.SVGElement) -> Iterator[_Figure]:
    if _is_zero(element.values.get("opacity")):
        return
    if isinstance(element, svgelements.Group | svgelements.Use):
        for child in element:
            yield from _figures(child)
    elif isinstance(element, svgelements.Shape) and element.values.get("visibility") not in (
        "hidden",
        "collapse",
    ):
        is_stroked = _is_painted(element, "stroke") and not _is_zero(element.values.get("stroke-width"))
        contours = _contours(element)
        if is_stroked and contours:
            contours += _arrowheads(element, contours)
        else:
            contours = [
                closed(each) for each in contours if _is_painted(element, "fill") and _has_inside(each)
            ]
        if contours:
            yield _Figure(contours, is_stroked, element.values.get("fill-rule") == "evenodd")


def _is_zero(value: str | None) -> bool:
    return bool(value and value[0] in "0." and svgelements.Length(value).amount == 0)


def _is_painted(shape: svgelements.Shape, paint: str) -> bool:
    colour = getattr(shape, paint)
    return colour is not None and bool(colour.alpha) and not _is_zero(shape.values.get(f"{paint}-opacity"))


def _has_inside(contour: Points) -> bool:
    across = (contour - contour[0]) * (contour[1] - contour[0]).conj()
    return bool(np.abs(across.imag).max() > 1e-9 * np.abs(across).max())


def _contours(shape: svgelements.Shape) -> Outline:
    runs: list[list[tuple[float, float]]] = []
    try:
        for segment in shape.segments(transformed=False):
            if isinstance(segment, svgelements.Move):
                runs.append([tuple(segment.end)])
            else:
                count = 2 if isinstance(segment, svgelements.Linear) else _CURVE_POINTS
                count *= 2 if isinstance(segment, svgelements.Arc) else 1
                runs[-1].extend(segment.npoint(np.linspace(0, 1, count)[1:]))
        matrix = shape.transform
        axes, origin = (complex(matrix.a, matrix.b), complex(matrix.c, matrix.d)), complex(matrix.e, matrix.f)
        with np.errstate(all="ignore"):
            contours = [np.array(run, float) @ axes + origin for run in runs]
    except (TypeError, ValueError, IndexError, AttributeError, ArithmeticError):
        raise InkError("it has a path or shape that is not valid") from None
    if not all(np.abs(contour).max() <= MAX_COORDINATE for contour in contours):
        raise InkError(f"a coordinate is not a number between -{MAX_COORDINATE:g} and {MAX_COORDINATE:g}")
    return [kept for contour in contours if len(kept := without_repeats(contour)) > 1]


def _arrowheads(shape: svgelements.Shape, contours: Outline) -> Outline:
    """Editors draw them as markers, and a person draws any such marker as two barbs."""
    heads = []
    for key, path in ("marker-start", contours[0][::-1]), ("marker-end", contours[-1]):
        if shape.values.get(key, "none") != "none":
            back, size = path[-2] - path[-1], _HEAD_SHARE * abs(bounds([path])[1])
            heads.append(path[-1] + size * back / abs(back) * np.array([_BARB, 0, _BARB.conjugate()]))
    return heads


def _is_background(figure: _Figure, document: svgelements.SVG) -> bool:
    """A fill with no stroke or hole, which covers the page."""
    if figure.is_stroked or len(figure.contours) > 1:
        return False
    return bool(
        abs(area(figure.contours[0].tolist())) >= _BACKGROUND_SHARE * document.width * document.height
    )
