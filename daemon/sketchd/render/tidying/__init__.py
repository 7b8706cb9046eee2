"""Make a diagram as neat as its author meant it to be, and keep its layout."""

from sketchd.render.diagram import Diagram
from sketchd.render.tidying.arranging import arrange
from sketchd.render.tidying.directions import add_missing_heads, give_links_to_nearer_tips
from sketchd.render.tidying.evening import even_out
from sketchd.render.tidying.handwriting import share_out
from sketchd.render.tidying.junctions import find_junctions
from sketchd.render.tidying.retracing import retrace
from sketchd.render.tidying.routing import release_far_ends, route
from sketchd.render.tidying.splicing import splice
from sketchd.render.tidying.wires import connect_wires


def tidy(diagram: Diagram, *, in_place: bool = False) -> None:
    """With `in_place`, each symbol is only redrawn: nothing is moved, merged or given a head."""
    give_links_to_nearer_tips(diagram)
    if not in_place:
        splice(diagram)
    junctions = find_junctions(diagram, in_place=in_place)
    release_far_ends(diagram, junctions)
    even_out(diagram)
    if in_place:
        retrace(diagram, junctions)
    else:
        share_out(diagram)
        connect_wires(diagram)
        route(diagram, junctions, arrange(diagram))
        add_missing_heads(diagram)
    diagram.is_tidied = True
