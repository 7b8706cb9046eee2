from contextlib import ExitStack

import pytest

from view.browsing import private_places


@pytest.fixture
def places():
    with private_places() as places:
        yield places


@pytest.fixture
def stack(places):
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def write(tmp_path):
    """Gives the path of an actions file with this text."""

    def write(text):
        (path := tmp_path / "actions.toml").write_text(text, encoding="utf-8")
        return path

    return write
