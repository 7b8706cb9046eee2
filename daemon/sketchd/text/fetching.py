"""Download the text model from its makers. Nothing else in this package uses the network."""

from pathlib import Path

from huggingface_hub import hf_hub_download

from sketchd.errors import ModelError
from sketchd.model.disk import explained, staging_in, sync
from sketchd.text.folder import NETWORK_FILE, SETTINGS_FILE
from sketchd.text.network import Network

REPOSITORY = "PaddlePaddle/PP-OCRv6_small_rec_onnx"
REVISION = "b8f84f0b80c529de40b4fbb3544b84fa7233a513"  # so that a later upload cannot change what is read


def fetch(folder: Path) -> None:
    """The folder is made, or its two files are replaced, only once the download has been seen to work."""
    with explained(f"cannot fetch {REPOSITORY}"), staging_in(folder.parent) as staging:
        for name in NETWORK_FILE, SETTINGS_FILE:
            _download(name, staging)
        Network(staging)
        folder.mkdir(exist_ok=True)
        for name in NETWORK_FILE, SETTINGS_FILE:
            sync(staging / name)
            (staging / name).replace(folder / name)
        sync(folder)


def _download(name: str, folder: Path) -> None:
    try:
        # The repository is public, so the user's token is not sent.
        hf_hub_download(REPOSITORY, name, revision=REVISION, local_dir=folder, token=False)
    except Exception as error:  # the client passes on the errors of whichever transport it uses
        raise ModelError(f"{name}: {' '.join(str(error.__cause__ or error).split())}") from None
