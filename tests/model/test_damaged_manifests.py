import json
from hashlib import sha256

import pytest

from sketchd.errors import ModelError
from sketchd.model.folder import BUNDLED_MODEL
from sketchd.model.manifest import decode_manifest

WHOLE = (BUNDLED_MODEL / "manifest.json").read_bytes()


@pytest.mark.parametrize("value", [b'"\xff"', b"9" * 5000], ids=["not UTF-8", "too long"])
def test_a_value_that_cannot_be_decoded_is_named_as_damage(value):
    with pytest.raises(ModelError, match="is damaged"):
        decode_manifest(WHOLE.replace(b"{", b'{"extra": ' + value + b",", 1))


@pytest.mark.parametrize("recipe", [{}, {"validity": 1}, {"validity": "ab"}])
def test_an_old_manifest_with_a_right_checksum_may_still_be_damaged(recipe):
    fields = json.loads(WHOLE) | {"format_version": 1, "recipe": recipe, "checksum": ""}
    text = json.dumps(fields, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    fields["checksum"] = sha256(text.encode()).hexdigest()
    with pytest.raises(ModelError, match="not one of format version 1"):
        decode_manifest(json.dumps(fields).encode())
