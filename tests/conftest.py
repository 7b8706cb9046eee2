import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def data_dir():
    """The folder of real ink, which is not ours to ship."""
    if not os.environ.get("SKETCHD_DATA"):
        pytest.skip("SKETCHD_DATA does not name a folder of real ink")
    return Path(os.environ["SKETCHD_DATA"])
