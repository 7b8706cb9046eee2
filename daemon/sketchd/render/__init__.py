"""A page as a document for other programs. It needs only symbols and strokes, as a snapshot has them."""

from sketchd.render.dot import to_dot
from sketchd.render.svg import to_svg

__all__ = ["to_dot", "to_svg"]
