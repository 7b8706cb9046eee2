import json
import shutil
from pathlib import Path

import msgspec
import pytest

from sketchd.errors import ModelError
from sketchd.model.disk import staging_in
from sketchd.model.folder import (
    BUNDLED_MODEL,
    check_destination,
    copy_model,
    examples_in,
    load_model,
    write_model,
)
from sketchd.model.teaching import forget_in_folder
from sketching import refusal


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(BUNDLED_MODEL, tmp_path / "model")


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def write_another(model, folder):
    """The same model under other labels, with one file that differs."""
    files = {
        name + Path(part.file).suffix: (BUNDLED_MODEL / part.file).read_bytes()
        for name, part in model.manifest.parts.items()
    }
    files["hmms.npz"] += b"\0"
    write_model(folder, msgspec.structs.replace(model.manifest, labels=model.labels[::-1]), files)


def edit_manifest(folder, **keys):
    path = folder / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | keys))


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (shutil.rmtree, "no such folder"),
        (lambda folder: (folder / "manifest.json").unlink(), "not a folder with a manifest.json"),
        (lambda folder: (folder / "manifest.json").write_text('{"format": "sk'), "damaged"),
        (lambda folder: (folder / "manifest.json").write_bytes(b"\xff\0"), "damaged"),
        (lambda folder: (folder / "manifest.json").write_text('{"name": "an app"}'), "not sketchd's"),
        (lambda folder: edit_manifest(folder, labels=["a"]), "manifest.json is damaged"),
        (lambda folder: edit_manifest(folder, format_version=99), "format version 99"),
        (lambda folder: edit_manifest(folder, feature_version=99), "feature version 99"),
        (lambda folder: edit_manifest(folder, parts={"a": {"file": "../a.npz", "sha256": ""}}), "damaged"),
        (lambda folder: next(folder.glob("hmms*")).write_bytes(b""), ".npz is damaged"),
        (lambda folder: next(folder.glob("fusion*")).unlink(), ".onnx: No such file"),
    ],
)
def test_a_damaged_or_foreign_model_gives_one_clear_line(folder, spoil, cause):
    spoil(folder)
    line = refusal("recognize", "--model", folder, "/dev/null")
    assert str(folder) in line
    assert cause in line


def test_a_copy_is_the_same_model(tmp_path, bundled):
    copy_model(BUNDLED_MODEL, tmp_path / "new" / "deep")
    assert contents(tmp_path / "new" / "deep") == contents(BUNDLED_MODEL)
    assert [path.name for path in (tmp_path / "new").iterdir()] == ["deep"]


def test_a_new_model_replaces_the_old_and_spares_the_users_files(folder, bundled):
    (folder / "notes.txt").write_text("mine")
    write_another(bundled, folder)
    assert load_model(folder).labels == bundled.labels[::-1]
    assert len(contents(folder)) == len(contents(BUNDLED_MODEL)) + 1
    assert (folder / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize("name", ["thesis.tex", "manifest.json"])
@pytest.mark.parametrize("attempt", [check_destination, lambda folder: copy_model(BUNDLED_MODEL, folder)])
def test_no_other_folder_or_file_is_written_over(tmp_path, name, attempt):
    (tmp_path / name).write_text("{}")
    for destination in tmp_path, tmp_path / name, tmp_path / name / "below":
        with pytest.raises(ModelError, match="cannot write a model"):
            attempt(destination)
    assert contents(tmp_path) == {Path(name): b"{}"}


def test_a_first_write_that_was_cut_short_or_goes_through_a_link_can_be_made(folder, tmp_path, bundled):
    (folder / "manifest.json").unlink()
    (tmp_path / "link").symlink_to(tmp_path / "elsewhere")
    for destination in folder, tmp_path / "link":
        copy_model(BUNDLED_MODEL, destination)
        assert load_model(destination).id == bundled.id


def test_a_write_that_fails_at_any_rename_leaves_the_old_model_whole(folder, bundled, monkeypatch):
    rename = Path.replace
    for allowed in range(len(bundled.manifest.parts) + 1):
        budget = iter(range(allowed))

        def fail_in_the_end(path, target, budget=budget):
            if next(budget, None) is None:
                raise OSError(28, "No space left on device")
            return rename(path, target)

        monkeypatch.setattr(Path, "replace", fail_in_the_end)
        with pytest.raises(ModelError, match="No space left"):
            write_another(bundled, folder)
        assert load_model(folder).id == bundled.id


def test_a_feature_block_from_a_later_release_is_named(folder, bundled):
    recipe = msgspec.to_builtins(bundled.manifest.recipe)
    recipe["context"]["roles"]["blocks"] += ("pressure",)
    write_model(folder, msgspec.structs.replace(bundled.manifest, recipe=recipe), {})
    with pytest.raises(ModelError, match=r"needs a newer sketchd .*no feature block 'pressure'"):
        load_model(folder)


def test_writing_a_model_clears_staging_that_was_abandoned_and_no_other(tmp_path):
    with staging_in(tmp_path) as in_use:
        (in_use / "part.onnx").touch()
        shutil.copytree(in_use, tmp_path / ".sketchd-0123456789ab")
        copy_model(BUNDLED_MODEL, tmp_path / "model")
        assert set(tmp_path.iterdir()) == {in_use, tmp_path / "model"}


def test_a_damaged_example_in_a_folder_can_be_forgotten(folder):
    (examples := examples_in(folder).path).mkdir()
    (examples / "0000.ndjson").write_text('0,1]]],"word":"a \\"b\\""}')
    (examples / "0001.ndjson").write_text('{"drawing":[[[0,')
    assert (forget_in_folder(folder, 'a "b"', ()), forget_in_folder(folder, None, [1])) == ([0], [1])
    assert examples_in(folder).files() == []
