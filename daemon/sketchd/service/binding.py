"""Binding sockets so that ink stays private.

Left to itself, ZeroMQ replaces whatever is at an ipc path, be it another daemon's socket or a regular file,
takes the socket's mode from the umask, and listens to anyone on TCP.
"""

import fcntl
import os
import stat
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import zmq

from sketchd import heartbeats
from sketchd.places import ipc_path, is_vacant, loopback_address
from sketchd.service.config import Remote
from sketchd.service.errors import ServiceError

_OWNER_AND_GROUP_UMASK = 0o117
_ZAP_DOMAIN = "sketchd"


@contextmanager
def bound_locally(socket: zmq.Socket[bytes], endpoint: str) -> Iterator[None]:
    """Bind to an ipc path, which is ours until the block ends, or to TCP on loopback."""
    with ExitStack() as stack:
        try:
            if path := ipc_path(endpoint):
                stack.enter_context(_claimed(path))
            elif loopback_address(endpoint):
                # Without a domain, any bytes pass for ZeroMQ's first protocol, even a web page's request.
                socket.zap_domain = _ZAP_DOMAIN.encode()
            else:
                raise ServiceError(
                    f"{endpoint!r} is not ipc://PATH or tcp://127.0.0.1:PORT; "
                    "to serve other machines, set CURVE keys under [remote] in the config"
                )
        except OSError as error:
            raise ServiceError(f"cannot bind {endpoint}: {error.strerror}") from None
        _bind(socket, endpoint.replace("tcp://localhost:", "tcp://127.0.0.1:"))
        yield


@contextmanager
def bound_remotely(remote: Remote, publish: zmq.Socket[bytes], control: zmq.Socket[bytes]) -> Iterator[None]:
    """Add encrypted endpoints that admit listed clients only. Those already bound keep their own options."""
    import zmq.auth  # with asyncio, which most daemons can do without
    from zmq.auth.thread import ThreadAuthenticator

    try:
        public, secret = zmq.auth.load_certificate(remote.secret_key)
        if secret is None or zmq.curve_public(secret) != public:
            raise ValueError(f"{remote.secret_key} holds no secret key that fits its public key")
        if not zmq.auth.load_certificates(remote.client_keys):
            raise ValueError(f"{remote.client_keys} holds no client's .key file")
    except (OSError, ValueError, zmq.ZMQError) as error:
        raise ServiceError(f"cannot read the CURVE keys: {error}") from None

    # Without it, CURVE admits anyone who knows the server's public key.
    authenticator = ThreadAuthenticator(publish.context)
    authenticator.start()
    try:
        authenticator.configure_curve(_ZAP_DOMAIN, remote.client_keys)
        for socket, endpoint in ((publish, remote.publish), (control, remote.control)):
            if endpoint is None:
                continue
            if not endpoint.startswith("tcp://"):
                raise ServiceError(f"a remote endpoint is tcp://ADDRESS:PORT, not {endpoint!r}")
            socket.curve_secretkey = secret
            socket.curve_server = True
            # So that clients are refused, and not all admitted, once the authenticator has stopped.
            socket.zap_domain = _ZAP_DOMAIN.encode()
            socket.set(zmq.ZAP_ENFORCE_DOMAIN, 1)
            _bind(socket, endpoint)
        yield
    finally:
        authenticator.stop()


def key_files(remote: Remote | None) -> set[bytes]:
    """The contents of the keys that `bound_remotely` reads, to tell when they have changed."""
    if remote is None:
        return set()
    try:
        return {
            path.read_bytes() for path in (Path(remote.secret_key), *Path(remote.client_keys).glob("*.key"))
        }
    except OSError as error:
        raise ServiceError(f"cannot read the CURVE keys: {error}") from None


def _bind(socket: zmq.Socket[bytes], endpoint: str) -> None:
    socket.ipv6 = endpoint.startswith("tcp://[")
    if endpoint.startswith("tcp://"):
        for option, value in heartbeats.options_for(socket).items():
            socket.set(option, value)
    umask = os.umask(_OWNER_AND_GROUP_UMASK)  # a chmod afterwards would leave a moment to connect
    try:
        socket.bind(endpoint)
    except zmq.ZMQError as error:
        raise ServiceError(f"cannot bind {endpoint}: {zmq.strerror(error.errno or 0)}") from None
    finally:
        os.umask(umask)


@contextmanager
def _claimed(path: Path) -> Iterator[None]:
    if str(path).startswith(("@", "*")):
        raise ServiceError(f"ipc://{path} would have no file to guard it: give a path")
    if len(os.fsencode(path)) > zmq.IPC_PATH_MAX_LEN:
        raise ServiceError(f"a socket's path has at most {zmq.IPC_PATH_MAX_LEN} bytes: {path}")
    if os.path.lexists(path) and not stat.S_ISSOCK(path.lstat().st_mode):
        raise ServiceError(f"{path} exists and is not a socket, so it is left alone")
    path.parent.mkdir(mode=0o750, parents=True, exist_ok=True)
    # The lock settles a race between two daemons, and the kernel releases it however we die.
    lock = os.open(f"{path}.lock", os.O_RDONLY | os.O_CREAT | os.O_NOFOLLOW, 0o600)
    try:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise ServiceError(f"{path} is in use by a running sketchd") from None
        if not is_vacant(f"ipc://{path}"):
            raise ServiceError(f"{path} is in use by another program")
        try:
            yield
        finally:
            path.unlink(missing_ok=True)
    finally:
        os.close(lock)
