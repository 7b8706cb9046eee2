"""Which model the daemon uses, and switching it to another."""

import os
import shutil
from contextlib import nullcontext
from pathlib import Path

from sketchd.client import Client, UnreachableError
from sketchd.ink.drawing import Drawing
from sketchd.model.folder import BUNDLED_MODEL, copy_model, examples_in, load_model
from sketchd.model.teaching import new_examples
from sketchd.places import SYSTEM, Places, is_vacant
from sketchd.service.config import ConfigSource, read_setup
from sketchd.service.errors import ServiceError
from sketchd.service.install import ACCOUNT, readable_by_all


def describe_model(folder: Path) -> dict[str, object]:
    model = load_model(folder)
    return {
        "id": model.id,
        "path": str(folder.absolute()),
        "preset": model.manifest.preset,
        "format_version": model.manifest.format_version,
        "feature_version": model.manifest.feature_version,
        "labels": model.all_labels,
        "taught_examples": len(model.taught.known),
    }


def describe_daemons_model(places: Places) -> dict[str, object]:
    """The model on disk, and under "running" the id of the one in memory, which differs until a reload."""
    config = ConfigSource(places).read()
    facts = describe_model(Path(config.model))
    try:
        with Client(config.control, timeout=2) as client:
            return facts | {"running": client.status().model.id}
    except UnreachableError:
        return facts | {"running": None}


def _add_examples(drawings: list[Drawing], places: Places) -> None:
    """They are ink, so unlike the rest of the model they are only for its owner and the daemon."""
    folder = examples_in(places.model)
    for drawing in drawings:
        folder.add(drawing)
    if places == SYSTEM and (files := folder.files()):
        for path, mode in (folder.path, 0o750), *((file, 0o640) for file in files):
            shutil.chown(path, group=ACCOUNT)
            path.chmod(mode)


def install_model(source: Path, places: Places) -> str:
    """Verify a model, put it where the daemon looks, and have a running daemon take it up."""
    if places == SYSTEM and os.geteuid() != 0:
        raise ServiceError("the system service's model belongs to root: use sudo")
    if (named := Path(ConfigSource(places).read().model)) not in (places.model, BUNDLED_MODEL):
        raise ServiceError(f"{places.config} names the model {named}, which would win: remove that line")
    # Checked against the config first, or the daemon might fail at its next start.
    config, model = read_setup(ConfigSource(places, overrides={"model": str(source)}))
    new = new_examples(*([each.drawing for each in examples_in(folder)] for folder in (source, places.model)))
    with readable_by_all() if places == SYSTEM else nullcontext():
        try:
            places.model.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise ServiceError(f"{error.filename}: {error.strerror}") from None
        copy_model(source, places.model)
    _add_examples(new, places)

    installed = f"model {model.id} is installed in {places.model}"
    if is_vacant(config.control):
        return f"{installed}, for when the daemon starts"
    with Client(config.control) as client:
        running = client.reload().model
    if running.id != model.id:
        raise ServiceError(f"{installed}, but the daemon was started with {running.path} and keeps to it")
    return f"{installed}, and the daemon is running it"
