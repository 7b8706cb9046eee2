"""Make each shape by itself as regular as it was meant to be."""

import cmath
import math

from sketchd.render.diagram import Diagram, Node
from sketchd.render.forms import nearest_form
from sketchd.render.plane import Box

_MOST_CORNER_SHIFT = 0.06  # of a polygon's diagonal, to become one of the editors' symmetric forms
# These go further than a shape's own geometry does, since connectors show it to be part of a diagram.
_MOST_TILT = math.radians(20)
_ROUND = 0.78  # an ellipse's shorter axis over its longer, from which its tilt is an accident


def even_out(diagram: Diagram) -> None:
    joined = {end for connector in diagram.connectors for end in connector.ends}
    for node in diagram.nodes:
        _make_symmetric(node)
        if node in joined:
            _make_upright(node)
        if node.form:
            node.box = Box.around_lines(node.form.lines())


def _make_symmetric(node: Node) -> None:
    if len(node.figure) == 1 and len(line := node.figure[0]) > 3 and line[0] == line[-1]:
        node.form = nearest_form(line[:-1].tolist(), _MOST_CORNER_SHIFT)
        node.figure = [] if node.form else node.figure


def _make_upright(node: Node) -> None:
    if not (form := node.form):
        return
    shorter, longer = sorted((form.size.real, form.size.imag))
    if form.kind == "ellipse" and shorter >= _ROUND * longer:
        size = node.box.size if node.texts and shorter < longer else (shorter + longer) / 2 * (1 + 1j)
        node.form = form._replace(size=size, direction=1)
    elif abs(cmath.phase(form.direction / 1j**form.quarters)) <= _MOST_TILT:
        node.form = form._replace(direction=1j**form.quarters)
