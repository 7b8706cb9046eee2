"""What all three kinds of client share: a socket to the daemon, and the ways in which that fails."""

import os
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any, Self

import zmq

from sketchd import heartbeats
from sketchd.errors import SketchdError
from sketchd.places import ipc_path


class UnreachableError(SketchdError):
    """No daemon answered. A request that timed out may or may not have been carried out."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"{cause} (try `sketchd doctor`)")
        self.cause = cause


class NoPermissionError(UnreachableError):
    """The socket is closed to this user."""


@dataclass(frozen=True, slots=True)
class CurveKeys:
    """For a daemon's remote endpoints, as `zmq.auth.load_certificate` returns them."""

    server_public: bytes
    public: bytes
    secret: bytes = field(repr=False)


class Closing(ABC):
    @abstractmethod
    def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def connect(kind: int, endpoint: str, options: dict[Any, int], keys: CurveKeys | None) -> zmq.Socket[bytes]:
    _require_permission(endpoint)
    socket: zmq.Socket[bytes] = zmq.Context.instance().socket(kind)
    if endpoint.startswith("tcp://"):
        options = heartbeats.options_for(socket) | options
    for option, value in {zmq.LINGER: 0, zmq.IPV6: "[" in endpoint, **options}.items():
        socket.set(option, value)
    if keys:
        socket.curve_serverkey = keys.server_public
        socket.curve_publickey = keys.public
        socket.curve_secretkey = keys.secret
    try:
        socket.connect(endpoint)
    except zmq.ZMQError as error:
        socket.close()
        raise UnreachableError(f"cannot connect to {endpoint!r}: {error.strerror}") from None
    return socket


def _require_permission(endpoint: str) -> None:
    """ZeroMQ would retry for ever, and say nothing."""
    if path := ipc_path(endpoint):
        folder_is_closed = os.access(path.parent, os.F_OK) and not os.access(path.parent, os.X_OK)
        if folder_is_closed or (os.access(path, os.F_OK) and not os.access(path, os.W_OK)):
            raise NoPermissionError(f"no permission to use {endpoint}")
