"""PaddleOCR's recogniser of one line of text, in ONNX Runtime."""

from pathlib import Path

import msgspec
import numpy as np
import yaml
from numpy.typing import NDArray

from sketchd.errors import ModelError
from sketchd.model.onnx_part import open_session
from sketchd.text.ctc import BLANK, Frame
from sketchd.text.folder import NETWORK_FILE, SETTINGS_FILE
from sketchd.text.picture import HEIGHT
from sketchd.text.spelling import plain

_MIN_PROBABILITY = 1e-4  # of a character that is worth considering
_MAX_CHOICES = 24  # in one frame. On ink that it cannot read, the network offers thousands


class _Decoding(msgspec.Struct):
    character_dict: list[str]


class _Settings(msgspec.Struct, rename="pascal"):
    post_process: _Decoding


class Network:
    def __init__(self, folder: Path) -> None:
        for name in NETWORK_FILE, SETTINGS_FILE:
            if not (folder / name).is_file():
                raise ModelError(f"{folder} is not a text model: it has no {name}")
        self._characters = [BLANK, *map(plain, _read_characters(folder / SETTINGS_FILE)), " "]
        try:
            self._session = open_session(folder / NETWORK_FILE, optimise=True)
            classes = self._run(np.ones((HEIGHT, HEIGHT), np.float32)).shape[1]
        except Exception as error:  # ONNX Runtime's errors have no base class of their own
            cause = " ".join(str(error).split())
            raise ModelError(f"{folder / NETWORK_FILE} is not a text recogniser: {cause}") from None
        if classes != len(self._characters):
            raise ModelError(
                f"{folder}: {NETWORK_FILE} reads {classes - 2:,} characters, "
                f"but {SETTINGS_FILE} lists {len(self._characters) - 2:,}"
            )

    def __call__(self, picture: NDArray[np.float32]) -> list[Frame]:
        return [self._frame(probabilities) for probabilities in self._run(picture)]

    def _run(self, picture: NDArray[np.float32]) -> NDArray[np.float32]:
        """(frames, characters)"""
        [[probabilities]] = self._session.run(None, {"x": np.broadcast_to(picture, (1, 3, *picture.shape))})
        return np.asarray(probabilities)

    def _frame(self, probabilities: NDArray[np.float32]) -> Frame:
        likely = np.flatnonzero(probabilities >= _MIN_PROBABILITY)
        frame = {BLANK: max(probabilities.item(0), _MIN_PROBABILITY)}  # so that some path always gets through
        for index in likely[np.argsort(-probabilities[likely])[:_MAX_CHOICES]].tolist():
            if character := self._characters[index]:
                frame[character] = frame.get(character, 0) + probabilities.item(index)
        return frame


def _read_characters(path: Path) -> list[str]:
    try:
        # This loader leaves every value as text. Another would take some characters for numbers.
        settings = yaml.load(path.read_bytes(), yaml.CBaseLoader)
        return msgspec.convert(settings, _Settings).post_process.character_dict
    except (OSError, yaml.YAMLError, msgspec.ValidationError) as error:
        raise ModelError(f"{path} has no list of characters: {' '.join(str(error).split())}") from None
