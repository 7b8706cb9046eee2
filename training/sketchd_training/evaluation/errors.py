from sketchd.errors import SketchdError


class EvaluationError(SketchdError):
    """The ink cannot be scored, or the report cannot be written."""
