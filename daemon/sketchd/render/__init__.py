"""A page as a document for other programs. It needs only symbols and strokes, as a snapshot has them."""

from sketchd.render.dot import to_dot
from sketchd.render.exporting import Exported, export
from sketchd.render.svg import to_svg

__all__ = ["Exported", "export", "to_dot", "to_svg"]
