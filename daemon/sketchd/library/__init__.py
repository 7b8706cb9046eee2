"""The recogniser for use in an app's own process. `import sketchd` gives these names.

It checks what callers pass, and hands it to the same objects that the daemon uses.
"""

from sketchd.errors import InkError, ModelError, SketchdError, TeachingWarning
from sketchd.library.functions import classify, load_model, read, recognize, teach
from sketchd.library.page import Page
from sketchd.model.scoring import Model
from sketchd.protocol import RefusedError, Symbol

__all__ = [
    "InkError",
    "Model",
    "ModelError",
    "Page",
    "RefusedError",
    "SketchdError",
    "Symbol",
    "TeachingWarning",
    "classify",
    "load_model",
    "read",
    "recognize",
    "teach",
]
