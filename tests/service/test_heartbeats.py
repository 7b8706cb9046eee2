"""Over TCP, each end notices that the other has gone, and takes nothing else for that."""

import re
import time
from contextlib import ExitStack
from pathlib import Path

import pytest
import zmq

from service.harness import PATIENCE_S, configure_remote, shape, until
from service.relay import Relay
from sketchd import heartbeats
from sketchd.client import Subscriber
from sketchd.client.connection import connect
from sketchd.service.binding import bound_locally
from sketchd.service.publisher import Publisher
from sketchd.service.request_socket import RequestSocket

ROOT = Path(__file__).parents[2]
SILENCE_S = 2  # far longer than a busy machine keeps ZeroMQ's thread waiting


@pytest.fixture
def stack(monkeypatch):
    """Heartbeats are quick in this process."""
    monkeypatch.setattr(heartbeats, "INTERVAL_MS", 100)
    monkeypatch.setattr(heartbeats, "SILENCE_MS", SILENCE_S * 1000)
    with ExitStack() as stack:
        yield stack


def serving(stack, make):
    """One of the daemon's sockets, behind a relay."""
    context = zmq.Context()  # its own, since a monitor that is left behind would block ZeroMQ's thread
    server = (owner := make(context)).socket
    stack.callback(lambda _owner: context.destroy(linger=0), owner)  # the monitor must live until then
    server.rcvtimeo = PATIENCE_S * 1000
    stack.enter_context(bound_locally(server, "tcp://127.0.0.1:0"))
    return server, stack.enter_context(Relay(server.last_endpoint.decode()))


def unprepared_subscriber(stack, endpoint):
    """A program that sets no heartbeats."""
    socket = stack.enter_context(zmq.Context.instance().socket(zmq.SUB))
    socket.linger = 0
    socket.connect(endpoint)
    return socket


def test_a_remote_subscriber_catches_up_after_a_silence(stack, start, places):
    *endpoints, keys = configure_remote(places)
    daemon = start()
    relays = [stack.enter_context(Relay(endpoint)) for endpoint in endpoints]
    # Its first request after the silence has to time out.
    subscriber = stack.enter_context(Subscriber(*(relay.endpoint for relay in relays), keys=keys, timeout=5))
    for relay in relays:
        relay.mute()
    daemon.client().stroke(*shape("star"))
    assert len(until(subscriber, "page.loaded")[-1].event.strokes) == 1


def test_the_daemon_hangs_up_on_a_subscriber_that_has_gone(stack):
    _, relay = serving(stack, Publisher)
    stack.enter_context(connect(zmq.SUB, relay.endpoint, {}, None))
    assert relay.pinged["client"].wait(PATIENCE_S)
    relay.mute()
    assert relay.target_hung_up.wait(PATIENCE_S)


def test_slow_subscribers_and_a_busy_daemon_lose_nothing(stack):
    publisher, publish = serving(stack, Publisher)
    router, control = serving(stack, RequestSocket)
    ours = stack.enter_context(connect(zmq.SUB, publish.endpoint, {}, None))
    subscribers = ours, unprepared_subscriber(stack, publish.endpoint)
    for subscriber in subscribers:
        subscriber.subscribe("")
        publisher.recv()
    client = stack.enter_context(connect(zmq.REQ, control.endpoint, {}, None))
    client.send(b"request")
    messages = [b"%d" % number for number in range(3000)]  # three times ZeroMQ's usual receive queue
    for message in messages:
        publisher.send(message)

    time.sleep(2 * SILENCE_S)
    router.send_multipart(router.recv_multipart())
    for receiver, expected in (client, [b"request"]), *((each, messages) for each in subscribers):
        receiver.rcvtimeo = PATIENCE_S * 1000
        assert [receiver.recv() for _ in expected] == expected
    assert (publish.connections, control.connections) == (2, 1)
    # A ping that waits behind a full queue can abort the process that it was sent to.
    assert not any(pinged.is_set() for pinged in (publish.pinged["target"], *control.pinged.values()))


def test_other_languages_are_told_what_the_python_client_sets():
    told = re.findall(r"\| `ZMQ_(\w+)` \| (\d+) \|", (ROOT / "docs/protocol.md").read_text())
    with zmq.Context.instance().socket(zmq.SUB) as socket:
        assert {zmq.SocketOption[name]: int(value) for name, value in told} == heartbeats.options_for(socket)
    example = re.findall(r"(?m)^  \w+: (\d+),$", (ROOT / "examples/subscriber.mjs").read_text())
    assert example == [value for _, value in told]
