"""A page as a document for other programs. It needs only symbols and strokes, as a snapshot has them.

`describing` makes a `diagram` of them, `tidying` neatens that, and the `formats` write it.
"""

from sketchd.render.exporting import Exported, export, to_dot, to_svg

__all__ = ["Exported", "export", "to_dot", "to_svg"]
