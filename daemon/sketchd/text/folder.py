"""A text model's folder, as PaddleOCR lays it out."""

from pathlib import Path

from sketchd.places import own_places

NETWORK_FILE = "inference.onnx"
SETTINGS_FILE = "inference.yml"


def fetched_folder() -> Path:
    """Where `sketchd model fetch-text` puts the model, and where commands look for it."""
    return own_places().model.with_name("text-model")
