"""sketchd turns a pen into a stream of recognised symbols.

These names recognise ink in your own process: see docs/library.md. `sketchd.client` talks to the daemon.
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.4.0"
__all__ = [
    "InkError",
    "Model",
    "ModelError",
    "Page",
    "RefusedError",
    "SketchdError",
    "Symbol",
    "TeachingWarning",
    "Transcript",
    "classify",
    "load_model",
    "load_text_model",
    "read",
    "recognize",
    "teach",
    "transcribe",
]

# ONNX Runtime reports on its use over the network, unless this is set by the time anything imports it.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

if TYPE_CHECKING:
    from sketchd.errors import InkError, ModelError, SketchdError, TeachingWarning
    from sketchd.library.functions import (
        classify,
        load_model,
        load_text_model,
        read,
        recognize,
        teach,
        transcribe,
    )
    from sketchd.library.page import Page
    from sketchd.model.scoring import Model
    from sketchd.protocol import RefusedError, Symbol
    from sketchd.text.transcript import Transcript
else:
    _HOMES = "errors", "protocol", "model.scoring", "library.functions", "library.page"  # lightest first

    def __getattr__(name: str) -> object:
        """Each name is imported on first use, since clients and `--help` need neither NumPy nor a model."""
        if name not in __all__:
            raise AttributeError(f"module 'sketchd' has no attribute {name!r}")
        modules = (import_module(f"sketchd.{home}") for home in _HOMES)
        globals()[name] = next(getattr(module, name) for module in modules if hasattr(module, name))
        return globals()[name]

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
