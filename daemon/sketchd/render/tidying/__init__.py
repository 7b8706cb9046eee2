"""Make a diagram as neat as its author meant it to be, and keep its layout."""

from sketchd.render.diagram import Diagram
from sketchd.render.tidying.arranging import arrange
from sketchd.render.tidying.evening import even_out
from sketchd.render.tidying.handwriting import share_out
from sketchd.render.tidying.junctions import find_junctions
from sketchd.render.tidying.routing import release_far_ends, route
from sketchd.render.tidying.wires import connect_wires


def tidy(diagram: Diagram, *, in_place: bool = False) -> None:
    """With `in_place`, shapes and text stay where they are, and a connector ends where it meets another."""
    junctions = find_junctions(diagram, in_place=in_place)
    release_far_ends(diagram, junctions)
    even_out(diagram)
    shifts = {}
    if not in_place:
        share_out(diagram)
        connect_wires(diagram)
        shifts = arrange(diagram)
    route(diagram, junctions, shifts, in_place=in_place)
    diagram.is_tidied = True
