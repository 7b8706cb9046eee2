"""Read and write model folders.

Part files are named after their contents, so a new model's lie beside the old one's until a single rename
of the manifest switches over. A crash at any moment leaves one whole model.
"""

import os
import re
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path

import msgspec

from sketchd.errors import ModelError
from sketchd.model.disk import explained, staging_in, sync
from sketchd.model.examples import ExampleFolder
from sketchd.model.hmm import Hmms
from sketchd.model.manifest import Manifest, StoredPart, decode_header, decode_manifest, encode_manifest
from sketchd.model.onnx_part import OnnxPart
from sketchd.model.scoring import Model
from sketchd.model.step import Part
from sketchd.model.taught import Taught

BUNDLED_MODEL = Path(__file__).parent.parent / "models" / "shapes"
MANIFEST = "manifest.json"

_LEFT_BY_A_CRASH = re.compile(r"\.sketchd-[0-9a-f]{12}|[a-z0-9-]+-[0-9a-f]{12}\.(npz|onnx)")


def load_model(folder: Path) -> Model:
    with explained(f"cannot use the model {folder}"):
        manifest, contents = _read(folder)
        parts = {
            name: _open(folder / part.file, contents[part.file]) for name, part in manifest.parts.items()
        }
        return Model(manifest, parts, Taught().plus(examples_in(folder), manifest.recipe.units))


def examples_in(folder: Path) -> ExampleFolder:
    """They are not in the manifest, so they stay when another model is written to the folder."""
    return ExampleFolder(folder / "taught")


def copy_model(source: Path, destination: Path) -> None:
    """Byte for byte, so that a model in an older format keeps its id."""
    with explained(f"cannot use the model {source}"):
        _, contents = _read(source)
    _store(destination, contents)


def check_destination(folder: Path) -> None:
    """Refuse a folder that `write_model` would refuse, before any long work."""
    with explained(f"cannot write a model to {folder}"):
        folder = folder.resolve()
        _replaced_files(folder)
        nearest = next(path for path in (folder, *folder.parents) if path.exists())
        if not nearest.is_dir() or not os.access(nearest, os.W_OK):
            raise ModelError(f"{nearest} is not a folder that we may write in")


def write_model(folder: Path, manifest: Manifest, files: Mapping[str, bytes]) -> None:
    """Store `files`, named <part>.npz or <part>.onnx, in a new or empty folder or over an earlier model."""
    parts, contents = {}, {}
    for file, content in files.items():
        name, digest = Path(file), sha256(content).hexdigest()
        parts[name.stem] = StoredPart(f"{name.stem}-{digest[:12]}{name.suffix}", digest)
        contents[parts[name.stem].file] = content
    _store(folder, contents | {MANIFEST: encode_manifest(msgspec.structs.replace(manifest, parts=parts))})


def _store(folder: Path, contents: Mapping[str, bytes]) -> None:
    """The manifest must come last, since it is what switches over."""
    with explained(f"cannot write a model to {folder}"):
        folder = folder.resolve()
        replaced = _replaced_files(folder)
        exists = folder.exists()
        with staging_in(folder if exists else folder.parent) as staging:
            for file, content in contents.items():
                (staging / file).write_bytes(content)
                sync(staging / file)
            if exists:
                for file in contents:
                    (staging / file).replace(folder / file)
                    sync(folder)
            else:
                sync(staging)
                staging.rename(folder)
                sync(folder.parent)
        for file in replaced - contents.keys():
            (folder / file).unlink(missing_ok=True)


def _replaced_files(folder: Path) -> set[str]:
    """The part files of the model in `folder`, which must be a model, empty or absent."""
    if not folder.exists() or all(_LEFT_BY_A_CRASH.fullmatch(path.name) for path in folder.iterdir()):
        return set()
    if not (folder / MANIFEST).is_file():
        raise ModelError("it holds other files and no model; choose a new or empty folder")
    try:
        return {part.file for part in decode_header((folder / MANIFEST).read_bytes()).parts.values()}
    except ModelError as error:
        raise ModelError(f"{error}; remove the folder or choose another") from None


def _read(folder: Path) -> tuple[Manifest, dict[str, bytes]]:
    """The manifest, and the contents of every file by its name."""
    if not (folder / MANIFEST).is_file():
        raise ModelError(
            f"it is not a folder with a {MANIFEST}" if folder.exists() else "there is no such folder"
        )
    encoded = (folder / MANIFEST).read_bytes()
    manifest = decode_manifest(encoded)
    contents = {part.file: (folder / part.file).read_bytes() for part in manifest.parts.values()}
    for part in manifest.parts.values():
        if sha256(contents[part.file]).hexdigest() != part.sha256:
            raise ModelError(f"{part.file} is damaged: it does not match its checksum")
    return manifest, contents | {MANIFEST: encoded}


def _open(file: Path, content: bytes) -> Part:
    try:
        return Hmms.from_npz(content) if file.suffix == ".npz" else OnnxPart(file)
    except Exception as error:  # ONNX Runtime's errors share no narrower base
        raise ModelError(f"{file.name} does not load: {' '.join(str(error).split())}") from None
