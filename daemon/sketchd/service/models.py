"""`sketchd model`: describing models, installing them, and switching the daemon between them."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path

from sketchd.client import Client, UnreachableError
from sketchd.errors import ModelError
from sketchd.ink.lines import format_line
from sketchd.model.folder import copy_model, examples_in, load_model
from sketchd.places import SYSTEM, Places, is_vacant
from sketchd.protocol import DEFAULT_MODEL
from sketchd.service.config import ConfigSource, read_setup
from sketchd.service.errors import ServiceError
from sketchd.service.install import ACCOUNT, readable_by_all
from sketchd.service.installed import InstalledModels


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


def describe_installed(places: Places) -> Iterator[dict[str, object]]:
    """One that cannot be read has an "error" in place of its facts."""
    installed, in_use = InstalledModels(places), Path(ConfigSource(places).read().model)
    for name in installed.names():
        folder = installed.folder(name)
        try:
            facts = describe_model(folder)
        except ModelError as error:
            facts = {"error": str(error)}
        yield {"name": name, "in_use": folder == in_use} | facts


def install_model(source: Path, name: str, places: Places) -> list[str]:
    """Verify a model, copy it into place and use it. Like the next two, it returns lines for the user."""
    with _switching(places, source, name) as (installed, lines):
        if name in installed.names() and _is_same(source, installed.folder(name)):
            installed.use(name)
        elif displaced := installed.add(name, lambda folder: _copy(source, folder, places)):
            lines.append(f"the model that had the name {name} is kept as {displaced}")
    return lines


def use_model(name: str, places: Places) -> list[str]:
    with _switching(places, InstalledModels(places).folder(name), name) as (installed, lines):
        installed.use(name)
    return lines


def roll_back_model(places: Places) -> list[str]:
    installed = InstalledModels(places)
    if len(history := installed.history()) < 2:
        raise ServiceError("there is no earlier model to go back to: `sketchd model list` shows them all")
    with _switching(places, installed.folder(history[-2]), history[-2]) as (_, lines):
        installed.roll_back()
    return lines


@contextmanager
def _switching(places: Places, folder: Path, name: str) -> Iterator[tuple[InstalledModels, list[str]]]:
    """Check that the daemon could run the model in `folder`, and afterwards have it do so."""
    installed, lines = InstalledModels(places), list[str]()
    if places == SYSTEM and os.geteuid() != 0:
        raise ServiceError("the system service's models belong to root: use sudo")
    if (named := ConfigSource(places).as_written().model) and not (
        name == DEFAULT_MODEL and Path(named) == places.model
    ):
        raise ServiceError(f"{places.config} names the model {named}, which would win: remove that line")
    config, catalogue = read_setup(ConfigSource(places, overrides={"model": str(folder)}))
    left = _examples_in(installed.folder(installed.history()[-1])) - _examples_in(folder)
    with readable_by_all() if places == SYSTEM else nullcontext():
        yield installed, lines

    model_id = catalogue.bare(None).id
    if left:
        lines.append(f"examples that came with the last model stay in its folder, out of use: {len(left):,}")
    chosen = f"model {model_id} is installed as {name}"
    if is_vacant(config.control):
        lines.append(f"{chosen}, for when the daemon starts")
        return
    with Client(config.control) as client:
        running = client.reload().model
    if running.id != model_id:
        raise ServiceError(f"{chosen}, but the daemon was started with {running.path} and keeps to it")
    lines.append(f"{chosen}, and the daemon is running it")


def _is_same(source: Path, folder: Path) -> bool:
    with suppress(ModelError):  # a damaged copy is not the same
        return load_model(source).id == load_model(folder).id and _examples_in(source) == _examples_in(folder)
    return False


def _examples_in(folder: Path) -> set[str]:
    return {format_line(example.drawing) for example in examples_in(folder)}


def _copy(source: Path, folder: Path, places: Places) -> None:
    """Examples are ink, so unlike the rest of the model they are only for its owner and the daemon."""
    copy_model(source, folder)
    examples = examples_in(folder)
    for example in examples_in(source):
        examples.add(example.drawing)
    if places == SYSTEM and (files := examples.files()):
        for path, mode in (examples.path, 0o750), *((file, 0o640) for file in files):
            shutil.chown(path, group=ACCOUNT)
            path.chmod(mode)
