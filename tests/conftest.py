import os
from pathlib import Path

import pytest

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command does, before NumPy is imported

import sketchd  # noqa: F401  # it must come before any test imports ONNX Runtime


@pytest.fixture(scope="session")
def data_dir():
    """The folder of real ink, which is not ours to ship."""
    if not os.environ.get("SKETCHD_DATA"):
        pytest.skip("SKETCHD_DATA does not name a folder of real ink")
    return Path(os.environ["SKETCHD_DATA"])


@pytest.fixture(scope="session")
def bundled():
    from sketchd.model.folder import BUNDLED_MODEL, load_model

    return load_model(BUNDLED_MODEL)
