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


@pytest.fixture
def little_practice(monkeypatch):
    """Makes training in this process quick, for tests of what it does rather than how well."""
    from sketchd_training.examples import folds
    from sketchd_training.practice import pages

    monkeypatch.setattr(folds, "FOLDS", 2)  # half the work of four, since each fold is one more fit
    for name, value in ("_MIN_PER_CLASS", 60), ("_MIN_SYMBOLS", 400), ("_PAGE_STROKES", 6000):
        monkeypatch.setattr(pages, name, value)


@pytest.fixture(scope="session")
def bundled():
    from sketchd.model.folder import BUNDLED_MODEL, load_model

    return load_model(BUNDLED_MODEL)
