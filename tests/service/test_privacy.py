"""Who can reach the daemon's sockets, and what binding them may touch."""

import socket
import stat
from contextlib import suppress
from pathlib import Path

import pytest
import zmq
import zmq.auth

from service.harness import PATIENCE_S, complaint, configure_remote, free_endpoints, shape, until
from sketchd.client import Client, CurveKeys, Listener, Subscriber, UnreachableError
from sketchd.places import loopback_address
from sketchd.protocol import RefusedError
from sketchd.service.binding import bound_locally, bound_remotely
from sketchd.service.config import Remote
from sketchd.service.errors import ServiceError


@pytest.fixture
def unbound():
    with zmq.Context() as context, context.socket(zmq.ROUTER) as router:
        yield router


def test_sockets_are_for_owner_and_group_whatever_the_umask(start, places):
    start(umask=0)
    modes = [stat.S_IMODE((places.sockets / name).stat().st_mode) for name in (".", "publish", "control")]
    assert modes == [0o750, 0o660, 0o660]


def test_a_second_daemon_cannot_steal_the_sockets_but_may_follow_a_killed_one(start, places):
    first = start()
    run = first.client().snapshot().run
    assert "in use" in complaint("run", "--device", "none")
    assert "in use" in complaint("run", "--device", "none", "--publish", f"ipc://{places.sockets}/other")
    assert first.client().snapshot().run == run
    first.process.kill()
    first.process.wait()
    assert start().client().snapshot().run != run


def test_nothing_else_at_the_path_is_replaced(unbound, places):
    folder = places.config.parent
    (folder / "file").write_text("precious")
    (folder / "link").symlink_to("nowhere")
    with socket.create_server(str(folder / "theirs"), family=socket.AF_UNIX):
        for name, cause in [
            ("file", "not a socket"),
            ("link", "not a socket"),
            ("theirs", "another program"),
        ]:
            inode = (folder / name).lstat().st_ino
            with pytest.raises(ServiceError, match=cause), bound_locally(unbound, f"ipc://{folder / name}"):
                pass
            assert (folder / name).lstat().st_ino == inode
    assert (folder / "file").read_text() == "precious"


@pytest.mark.parametrize(
    ("endpoint", "cause"),
    [
        ("tcp://*:5870", "CURVE"),
        ("tcp://0.0.0.0:5870", "CURVE"),
        ("tcp://[::]:5870", "CURVE"),
        ("/a/path", "ipc://PATH"),
        ("ipc://@abstract", "no file to guard it"),
        ("ipc:///" + "x" * 200, "at most 107"),
    ],
)
def test_an_endpoint_that_is_not_private_is_never_bound(endpoint, cause):
    with pytest.raises(ServiceError, match=cause), bound_locally(None, endpoint):
        pass


def test_tcp_on_loopback_needs_no_keys(start):
    publish, control = free_endpoints()
    daemon = start("--publish", publish, "--control", control)
    assert daemon.subscriber(publish=publish, control=control).receive().topic == "status"


def test_tcp_on_loopback_hangs_up_on_what_is_not_zeromq(start):
    control = free_endpoints()[0]
    start("--control", control)
    with (
        socket.create_connection(loopback_address(control), PATIENCE_S) as stranger,
        suppress(ConnectionResetError),
    ):
        stranger.sendall(b"GET / HTTP/1.1\r\n\r\n")
        stranger.makefile("rb").read()  # which times out unless the daemon closes the connection


def test_a_core_dump_would_hold_none_of_the_daemons_memory(daemon):
    assert int(Path(f"/proc/{daemon.process.pid}/coredump_filter").read_text(), 16) == 0


def test_remote_endpoints_admit_listed_clients_only(start, places):
    folder = places.config.parent
    publish, control, keys = configure_remote(places)
    server_public = keys.server_public
    daemon = start()
    with (
        Listener([""], publish) as keyless,
        Listener([""], publish, keys=CurveKeys(server_public, *zmq.curve_keypair())) as unlisted,
        Subscriber(publish, control, keys=keys, timeout=PATIENCE_S) as listed,
    ):
        for wrong in (None, CurveKeys(server_public, *zmq.curve_keypair())):
            with Client(control, keys=wrong, timeout=0.5) as client, pytest.raises(UnreachableError):
                client.status()
        daemon.client().stroke(*shape("star"))  # the local endpoints need no keys
        until(listed, "symbol.settled")
        assert not keyless.has_message()
        assert not unlisted.has_message()
    (folder / "clients" / "friend.key").unlink()
    with pytest.raises(RefusedError, match="needs a restart"):  # and not a success that revokes nothing
        daemon.client().reload()
    daemon.stop()


def test_loopback_and_remote_clients_are_both_answered_again_and_again(start, places):
    _, remote, keys = configure_remote(places)
    local = free_endpoints()[0]
    start("--control", local)
    for page, endpoint, its_keys in ("near", local, None), ("far", remote, keys):
        with Client(endpoint, page=page, keys=its_keys, timeout=PATIENCE_S) as client:
            assert [client.stroke([[x, 0]]) for x in range(3)] == [0, 1, 2]


def test_remote_endpoints_need_a_secret_key_and_a_client(unbound, tmp_path):
    public, secret = zmq.auth.create_certificates(tmp_path, "server")
    (empty := tmp_path / "empty").mkdir()
    for remote in (
        Remote(public, str(tmp_path)),
        Remote(secret, str(empty)),
        Remote(f"{secret}.x", str(tmp_path)),
    ):
        with pytest.raises(ServiceError, match="CURVE keys"), bound_remotely(remote, unbound, unbound):
            pass
