from sketchd.errors import SketchdError


class ViewError(SketchdError):
    """The page cannot be served, or what it asked for cannot be done."""
