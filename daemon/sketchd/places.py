"""Where a daemon keeps its sockets, config, model and examples. Its clients ask here too.

A user's daemon follows the XDG variables. The system unit sets those variables to the system's folders.
"""

import os
import socket
from dataclasses import dataclass
from pathlib import Path
from typing import Self


@dataclass(frozen=True, slots=True)
class Places:
    sockets: Path
    config: Path
    model: Path
    taught: Path

    @classmethod
    def under(cls, runtime: Path, config: Path, data: Path) -> Self:
        return cls(
            runtime / "sketchd",
            config / "sketchd/config.toml",
            data / "sketchd/model",
            data / "sketchd/taught",
        )

    @property
    def publish(self) -> str:
        return f"ipc://{self.sockets}/publish"

    @property
    def control(self) -> str:
        return f"ipc://{self.sockets}/control"


SYSTEM = Places.under(Path("/run"), Path("/etc"), Path("/var/lib"))
SYSTEM_UNIT = Path("/etc/systemd/system/sketchd.service")


def own_places() -> Places:
    """Those of a daemon started from this environment."""
    return Places.under(
        _xdg_folder("XDG_RUNTIME_DIR", ".cache"),  # never /tmp, where another user could get there first
        _xdg_folder("XDG_CONFIG_HOME", ".config"),
        _xdg_folder("XDG_DATA_HOME", ".local/share"),
    )


def find_places() -> Places:
    """Those of the user's own daemon if it runs, or else of the system service if it is installed."""
    own = own_places()
    if is_listening(own.sockets / "control"):
        return own
    return SYSTEM if SYSTEM.sockets.exists() or SYSTEM_UNIT.exists() else own


def is_listening(path: Path) -> bool:
    """A socket's file outlives a killed daemon, so only connecting tells."""
    with socket.socket(socket.AF_UNIX) as probe:
        probe.setblocking(False)
        try:
            probe.connect(str(path))
        except OSError as error:
            return isinstance(error, BlockingIOError)  # there, but too busy to accept
    return True


def is_vacant(endpoint: str) -> bool:
    """Whether it is an ipc path at which nobody listens. ZeroMQ would wait for someone to."""
    path = ipc_path(endpoint)
    return path is not None and not is_listening(path)


def ipc_path(endpoint: str) -> Path | None:
    return Path(endpoint.removeprefix("ipc://")) if endpoint.startswith("ipc://") else None


def _xdg_folder(variable: str, under_home: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / under_home)
