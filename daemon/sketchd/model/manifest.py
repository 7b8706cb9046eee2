"""manifest.json: what a model folder holds, and the checksums that show it is whole."""

from hashlib import sha256
from typing import Annotated, Any, TypeVar

import msgspec

from sketchd.errors import ModelError
from sketchd.features import FEATURE_VERSION
from sketchd.model.migration import from_version_1
from sketchd.model.recipe import Recipe

FORMAT = "sketchd-model"
FORMAT_VERSION = 2

FileName = Annotated[str, msgspec.Meta(pattern=r"^[a-z0-9-]+\.(npz|onnx)\Z")]


class StoredPart(msgspec.Struct, frozen=True):
    file: FileName
    sha256: str


_T = TypeVar("_T")


class Header(msgspec.Struct, frozen=True, kw_only=True):
    """What every version of the format has, so that any release can tell a model from another folder."""

    format: str
    format_version: int
    feature_version: int
    parts: dict[str, StoredPart] = {}


class Manifest(Header, frozen=True, kw_only=True):
    preset: str  # for people: nothing acts on it
    labels: tuple[str, ...]
    shapeless: tuple[str, ...]  # further labels, which are read stroke by stroke
    max_units: Annotated[int, msgspec.Meta(gt=0)]  # in one symbol on a page
    recipe: Recipe
    checksum: str = ""  # of all the rest


def new_manifest(
    preset: str, labels: tuple[str, ...], shapeless: tuple[str, ...], max_units: int, recipe: Recipe
) -> Manifest:
    return Manifest(
        format=FORMAT,
        format_version=FORMAT_VERSION,
        feature_version=FEATURE_VERSION,
        preset=preset,
        labels=labels,
        shapeless=shapeless,
        max_units=max_units,
        recipe=recipe,
    )


def encode_manifest(manifest: Manifest) -> bytes:
    """In the newest format, whichever it was read from."""
    fields = msgspec.to_builtins(manifest) | {"format_version": FORMAT_VERSION}
    return msgspec.json.format(msgspec.json.encode(fields | {"checksum": _checksum(fields)})) + b"\n"


def decode_header(content: bytes) -> Header:
    header = _decode(content, Header)
    if header.format != FORMAT:
        raise ModelError("manifest.json is not sketchd's")
    return header


def decode_manifest(content: bytes) -> Manifest:
    header = decode_header(content)
    versions = (
        ("format", header.format_version, FORMAT_VERSION),
        ("feature", header.feature_version, FEATURE_VERSION),
    )
    for kind, found, newest in versions:
        if not 1 <= found <= newest:
            raise ModelError(f"it has {kind} version {found} but this sketchd reads up to {newest}")
    fields = _decode(content, dict[str, Any])
    if fields.get("checksum") != _checksum(fields):
        raise ModelError("manifest.json is damaged: it does not match its checksum")
    try:
        fields = from_version_1(fields) if header.format_version == 1 else fields
    except (KeyError, TypeError, ValueError):
        raise ModelError("manifest.json is damaged: its recipe is not one of format version 1") from None
    try:
        return msgspec.convert(fields, Manifest)
    except msgspec.ValidationError as error:
        raise ModelError(f"it needs a newer sketchd ({error})") from None


def _decode(content: bytes, kind: type[_T]) -> _T:
    try:
        return msgspec.json.decode(content, type=kind)
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        raise ModelError(f"manifest.json is damaged or is not sketchd's ({error})") from None


def _checksum(fields: dict[str, Any]) -> str:
    return sha256(msgspec.json.encode(fields | {"checksum": ""}, order="sorted")).hexdigest()
