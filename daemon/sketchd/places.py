"""Where a daemon keeps its sockets, config, model and examples. Its clients ask here too.

A user's daemon follows the XDG variables. The system unit sets those variables to the system's folders.
"""

import errno
import ipaddress
import socket
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

from sketchd import xdg

SocketName = Literal["publish", "control"]

_CONNECT_TIMEOUT_S = 1


@dataclass(frozen=True, slots=True)
class Places:
    sockets: Path
    config: Path
    model: Path  # the one that was installed with no name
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
    def models(self) -> Path:
        """The folder of those that were installed with a name."""
        return self.model.with_name("models")

    @property
    def publish(self) -> str:
        return self._endpoint_for_clients("publish")

    @property
    def control(self) -> str:
        return self._endpoint_for_clients("control")

    def default_endpoint(self, name: SocketName) -> str:
        return f"ipc://{self.sockets / name}"

    def _endpoint_for_clients(self, name: SocketName) -> str:
        """The config's, unless a daemon that was started before it or without it is at the default."""
        default = self.default_endpoint(name)
        try:
            moved = tomllib.loads(self.config.read_text(encoding="utf-8-sig")).get(name)
        except (OSError, ValueError, RecursionError):  # a bad config is for the daemon or `doctor` to explain
            return default
        return moved if moved and isinstance(moved, str) and is_vacant(default) else default


SYSTEM = Places.under(Path("/run"), Path("/etc"), Path("/var/lib"))
SYSTEM_UNIT = Path("/etc/systemd/system/sketchd.service")


def own_places() -> Places:
    """Those of a daemon started from this environment."""
    return Places.under(xdg.runtime_folder(), xdg.config_folder(), xdg.data_folder())


def find_places() -> Places:
    """Those of the user's own daemon if it runs, or else of the system service if it is installed."""
    own = own_places()
    if not is_vacant(own.control):
        return own
    return SYSTEM if SYSTEM.sockets.exists() or SYSTEM_UNIT.exists() else own


def ipc_path(endpoint: str) -> Path | None:
    return Path(endpoint.removeprefix("ipc://")) if endpoint.startswith("ipc://") else None


def loopback_address(endpoint: str) -> tuple[str, str] | None:
    """The host and port, if it is TCP that stays on this machine."""
    scheme, _, address = endpoint.partition("://")
    host, _, port = address.rpartition(":")
    host = "127.0.0.1" if host == "localhost" else host.strip("[]")
    try:
        return (host, port) if scheme == "tcp" and ipaddress.ip_address(host).is_loopback else None
    except ValueError:
        return None


def is_vacant(endpoint: str) -> bool:
    """Whether it is on this machine, and nobody listens at it. ZeroMQ would wait for someone to."""
    if path := ipc_path(endpoint):
        return not _is_bound(path)
    if address := loopback_address(endpoint):
        return not _accepts(*address)
    return False


def _is_bound(path: Path) -> bool:
    """A socket's file outlives a killed daemon, so only connecting tells.

    The kernel turns away a probe of the wrong type by itself, so an idle daemon is not woken.
    """
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as probe:
        try:
            probe.connect(str(path))
        except OSError as error:
            return error.errno == errno.EPROTOTYPE
    return True


def _accepts(host: str, port: str) -> bool:
    try:
        socket.create_connection((host, int(port)), _CONNECT_TIMEOUT_S).close()
    except (OSError, ValueError, OverflowError) as error:
        return isinstance(error, TimeoutError)  # there, but too busy to accept
    return True
