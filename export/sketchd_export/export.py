"""Turn a checkpoint into a model folder, if ONNX Runtime agrees with scikit-learn."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from sketchd.errors import ModelError
from sketchd.model.folder import load_model, write_model
from sketchd.model.onnx_part import OnnxPart
from sketchd.model.scoring import Model
from sketchd_export.checkpoint import Checkpoint
from sketchd_export.converters import to_onnx

TOLERANCE = 5e-3  # in margins, log odds or probability; ONNX Runtime computes in float32


def export(checkpoint: Checkpoint, folder: Path) -> float:
    """Returns the largest difference between the two on the checkpoint's sample rows."""
    files = {f"{name}.npz": hmms.to_npz() for name, hmms in checkpoint.hmms.items()}
    files |= {f"{name}.onnx": content for name, content in checkpoint.copied.items()}
    largest = 0.0
    for name, estimator in checkpoint.estimators.items():
        content, rows = to_onnx(estimator), checkpoint.sample_rows[name]
        difference = float(np.abs(OnnxPart(content)(rows) - estimator.decision_function(rows)).max())
        if not difference <= TOLERANCE:  # written so that NaN fails too
            raise ModelError(
                f"{name} differs by {difference:.2g} between ONNX and scikit-learn, "
                f"and at most {TOLERANCE:g} is allowed; no model was written"
            )
        files[f"{name}.onnx"], largest = content, max(largest, difference)
    write_model(folder, checkpoint.manifest, files)
    return largest


def as_model(checkpoint: Checkpoint) -> Model:
    """By way of a model folder, so that it is just what the daemon would load."""
    with TemporaryDirectory(prefix="sketchd-") as folder:
        export(checkpoint, Path(folder))
        return load_model(Path(folder))
