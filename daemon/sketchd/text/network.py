"""PaddleOCR's recogniser of one line of text, in ONNX Runtime."""

from pathlib import Path

import numpy as np
import onnxruntime
import yaml
from numpy.typing import NDArray

from sketchd.errors import ModelError
from sketchd.text.folder import NETWORK_FILE, SETTINGS_FILE


class Network:
    def __init__(self, folder: Path) -> None:
        for name in NETWORK_FILE, SETTINGS_FILE:
            if not (folder / name).is_file():
                raise ModelError(f"{folder} is not a text model: it has no {name}")
        settings = yaml.load((folder / SETTINGS_FILE).read_bytes(), yaml.CSafeLoader)
        self.characters = ["", *settings["PostProcess"]["character_dict"], " "]
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(folder / NETWORK_FILE, options)

    def __call__(self, picture: NDArray[np.float32]) -> NDArray[np.float32]:
        batch = np.broadcast_to(picture, (1, 3, *picture.shape))
        probabilities: NDArray[np.float32] = self._session.run(None, {"x": batch})[0][0]
        return probabilities
