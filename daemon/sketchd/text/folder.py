"""A text model's folder, as PaddleOCR lays it out."""

from pathlib import Path

from sketchd.errors import ModelError
from sketchd.xdg import data_folder

NETWORK_FILE = "inference.onnx"
SETTINGS_FILE = "inference.yml"


def fetched_folder() -> Path:
    """Where `sketchd model fetch-text` puts the model, and where commands look for it."""
    return data_folder() / "sketchd/text-model"


def chosen_folder(named: Path | None) -> Path:
    """The one that the user named, or else the fetched one."""
    if named is None and not fetched_folder().exists():
        raise ModelError(
            "there is no text model: run `sketchd model fetch-text`, or name a folder that has one"
        )
    return named or fetched_folder()
