"""A real daemon on private endpoints replays a recording, and a real subscriber hears it."""

import subprocess
import sys
from collections.abc import Generator, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from sketchd.client import NUMBERED_TOPICS, Listener
from sketchd.model.folder import BUNDLED_MODEL
from sketchd.protocol import Message, Status
from sketchd.service.demo_recording import write_recording
from sketchd.service.errors import ServiceError

PATIENCE_S = 60  # for a slow machine's first start


def demo_messages() -> Generator[Message, None, None]:
    """What the subscriber receives, until the replay has ended and the daemon has been stopped."""
    with TemporaryDirectory(prefix="sketchd-") as folder:
        recording = Path(folder, "synthetic.evemu")
        write_recording(recording)
        publish, control = f"ipc://{folder}/publish", f"ipc://{folder}/control"
        # The user's own config, model and examples are left out of it.
        options = {"config": "/dev/null", "model": BUNDLED_MODEL, "replay": recording}
        options |= {"publish": publish, "control": control, "taught": folder}
        command = [
            sys.executable,
            "-m",
            "sketchd",
            "run",
            *(f"--{key}={value}" for key, value in options.items()),
        ]
        with subprocess.Popen(command, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as daemon:
            try:
                _await_ready(daemon)
                with Listener(NUMBERED_TOPICS, publish) as subscriber:
                    yield from _until_replay_ends(subscriber)
                    daemon.terminate()  # which settles the last shape
                    daemon.wait()
                    while message := subscriber.receive(timeout=0.2):
                        yield message
            finally:
                daemon.terminate()


def _await_ready(daemon: subprocess.Popen[str]) -> None:
    line = ""
    for line in daemon.stderr or ():
        if "ready:" in line:
            return
    raise ServiceError(f"the daemon did not start: {line.strip()}")


def _until_replay_ends(subscriber: Listener) -> Iterator[Message]:
    has_begun = False
    while message := subscriber.receive(PATIENCE_S):
        yield message
        if isinstance(message.event, Status):
            if has_begun and not message.event.devices:
                return
            has_begun = bool(message.event.devices)
    raise ServiceError("the daemon fell silent")
