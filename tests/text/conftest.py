from pathlib import Path

import pytest

import sketchd
from service.conftest import daemon, places, start  # noqa: F401
from view.needs import need


@pytest.fixture(scope="session")
def text_folder():
    folder = Path(__file__).parents[2] / "build/text-model"
    need(folder.exists(), "the text model that `make test` puts in build/")
    return folder


@pytest.fixture(scope="session")
def text_model(text_folder):
    return sketchd.load_text_model(text_folder)
