"""All that training fitted, before export. It is stored by skops, so loading it runs no code."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from zipfile import ZIP_DEFLATED

from numpy.random import Generator

from sketchd.errors import ModelError
from sketchd.features.arrays import Floats
from sketchd.model.hmm import Hmms
from sketchd.model.manifest import Manifest, decode_manifest, encode_manifest
from sketchd_export.converters import CONVERTERS
from sketchd_export.estimators.base import Rows, Scorer
from sketchd_export.staging import draft_of

_SAMPLE_ROWS = 500


@dataclass(eq=False)
class Checkpoint:
    manifest: Manifest
    hmms: dict[str, Hmms]
    estimators: dict[str, Scorer]
    sample_rows: dict[str, Floats]  # some of each estimator's real inputs, to check its export on
    copied: dict[str, bytes] = field(default_factory=dict)  # ONNX parts that were fitted beforehand

    def keep_sample(self, name: str, inputs: Rows, rng: Generator) -> None:
        self.sample_rows[name] = inputs[rng.permutation(len(inputs))[:_SAMPLE_ROWS]]


def check_checkpoint_destination(path: Path) -> None:
    """A checkpoint replaces an earlier one and no other file."""
    if path.exists():
        try:
            load_checkpoint(path)
        except ModelError:
            raise ModelError(f"cannot write a checkpoint to {path}: something else is there") from None
    elif not path.parent.is_dir() or not os.access(path.parent, os.W_OK):
        raise ModelError(
            f"cannot write a checkpoint to {path}: {path.parent} is not a folder that we may write in"
        )


def save_checkpoint(checkpoint: Checkpoint, path: Path) -> None:
    import skops.io  # only here and below, since it imports all of scikit-learn, and PyTorch if it is there

    content = {
        "manifest": encode_manifest(checkpoint.manifest),
        "hmms": {name: hmms.to_npz() for name, hmms in checkpoint.hmms.items()},
        "estimators": checkpoint.estimators,
        "sample_rows": checkpoint.sample_rows,
        "copied": checkpoint.copied,
    }
    try:
        with draft_of(path) as draft:
            skops.io.dump(content, draft, compression=ZIP_DEFLATED)
    except OSError as error:
        raise ModelError(f"cannot write a checkpoint to {path}: {error.strerror}") from None


def load_checkpoint(path: Path) -> Checkpoint:
    import skops.io

    try:
        content = skops.io.load(path, trusted=[*CONVERTERS])
        hmms = {name: Hmms.from_npz(arrays) for name, arrays in content["hmms"].items()}
        manifest, copied = decode_manifest(content["manifest"]), content.get("copied", {})
        return Checkpoint(manifest, hmms, content["estimators"], content["sample_rows"], copied)
    except OSError as error:
        raise ModelError(f"cannot use the checkpoint {path}: {error.strerror}") from None
    except Exception as error:  # a foreign or damaged archive can fail in any way
        cause = " ".join(str(error).split())
        raise ModelError(
            f"cannot use the checkpoint {path}: it is damaged or not sketchd's ({cause})"
        ) from None
