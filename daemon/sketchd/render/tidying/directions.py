"""What a diagram as a whole says about the direction of a connector."""

from sketchd.render.diagram import Diagram
from sketchd.render.plane import nearest_on

_LEAST_ARROWS = 0.75  # of the connectors between shapes, on a page where a plain line is likely a slip


def give_links_to_nearer_tips(diagram: Diagram) -> None:
    """A short connector is near one shape at both its ends, and may have been linked by the wrong one."""
    for connector in diagram.connectors:
        for side, shape in enumerate(connector.ends):
            if shape and connector.route and not shape.is_text and not connector.ends[1 - side]:
                other = connector.tip(1 - side)
                if abs(nearest_on(shape.outline(), other) - other) < connector.gap(side):
                    connector.ends.reverse()
                break


def add_missing_heads(diagram: Diagram) -> None:
    """Among arrows, a line leads into a shape that arrows leave but none enters, from one that is entered."""
    joined = [each for each in diagram.connectors if each.route and all(each.ends)]
    arrows = [connector for connector in joined if connector.heads == 1]
    if len(arrows) < _LEAST_ARROWS * len(joined):
        return
    left, entered = ({arrow.ends[side] for arrow in arrows} for side in (0, 1))
    for line in joined:
        for side in () if line.heads or line.is_dashed else (1, 0):
            start, end = line.ends[1 - side], line.ends[side]
            if start in entered and end in left and end not in entered:
                line.heads = 1
                if side == 0:
                    line.reverse()
