from contextlib import ExitStack
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
import pytest

from service.harness import Daemon
from sketchd.model.folder import BUNDLED_MODEL, load_model, write_model
from sketchd.places import own_places


@pytest.fixture(autouse=True)
def places(monkeypatch):
    """Private default endpoints, config and model. pytest's own folders are too deep for a socket."""
    with TemporaryDirectory() as folder:
        for variable in ("XDG_RUNTIME_DIR", "XDG_CONFIG_HOME", "XDG_DATA_HOME"):
            monkeypatch.setenv(variable, str(Path(folder, variable.split("_")[1].lower())))
        monkeypatch.delenv("NOTIFY_SOCKET", raising=False)
        places = own_places()
        places.config.parent.mkdir(parents=True)
        yield places


@pytest.fixture
def start(places):
    with ExitStack() as stack:
        yield partial(Daemon, stack)


@pytest.fixture
def daemon(start):
    return start()


@pytest.fixture(scope="session")
def model():
    return load_model(BUNDLED_MODEL)


@pytest.fixture
def altered_model(model, tmp_path):
    """Gives the folder of a model whose manifest has these changes."""

    def write(**changes):
        files = {
            name + Path(part.file).suffix: (BUNDLED_MODEL / part.file).read_bytes()
            for name, part in model.manifest.parts.items()
        }
        write_model(tmp_path / "other", msgspec.structs.replace(model.manifest, **changes), files)
        return tmp_path / "other"

    return write


@pytest.fixture
def other_model(model, altered_model):
    """The folder of a model that calls everything by another name."""
    recipe = msgspec.structs.replace(model.manifest.recipe, outlined=())  # these go by the old names
    return altered_model(labels=tuple(f"new {label}" for label in model.labels), recipe=recipe)
