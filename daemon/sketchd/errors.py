"""Faults in what a user gave us. Any other exception is a bug of ours."""

from sketchd.printing import printable


class SketchdError(Exception):
    """Its message is one line that names the cause, fit to show as it is."""

    def __str__(self) -> str:
        return printable(super().__str__())


class InkError(SketchdError):
    """A stroke, an ink file or a pen recording cannot be read."""


class ModelError(SketchdError):
    """A model folder or checkpoint cannot be read or written."""


class TrainingError(SketchdError):
    """The examples cannot give a model."""


class TeachingWarning(UserWarning):
    """An example was taught, but it may be confused with another label."""


def missing_extra(user: str, error: ModuleNotFoundError, extra: str) -> str:
    """The message for when `user`, such as "this command", needs a package that a light install lacks."""
    package = str(error.name).partition(".")[0]
    return f"{user} needs {package}; in sketchd's source folder, run: pip install '.[{extra}]'"
