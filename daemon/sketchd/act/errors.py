from sketchd.errors import SketchdError


class ActError(SketchdError):
    """An actions file is wrong, or asks for something that this machine or daemon lacks."""
