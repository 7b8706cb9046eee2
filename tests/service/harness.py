"""A real daemon process on private endpoints, and synthetic ink to send it."""

import socket
import subprocess
import sys
import time

import numpy as np
import pytest
import zmq.auth

from pen.pen_scripts import as_raw, frames, line
from sketchd.client import Client, CurveKeys, Listener, Subscriber
from sketchd.ink.drawing import Stroke
from sketchd.protocol import RefusedError
from sketchd.service.demo_recording import SHAPES, trace

PATIENCE_S = 60  # only a failing test waits this long
NEVER_MS = 3_600_000
SKETCHD = [sys.executable, "-m", "sketchd"]
PEN = "--replay", "-", "--raw", "16", "--fast"


def shape(label, shift=(0, 0)):
    """Its strokes, as lists of points."""
    return [(trace(corners) + shift).tolist() for corners in SHAPES[label]]


def stroke(label, shift=(0, 0)):
    [points] = shape(label, shift)
    return Stroke(np.array(points))


def sketchd(*arguments, **options):
    command = [*SKETCHD, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_S, **options)


def complaint(*arguments):
    """The one line with which the command fails."""
    result = sketchd(*arguments)
    assert result.returncode == 1
    [line] = result.stderr.splitlines()
    return line


def until(receiver, topic, condition=lambda message: True):
    """The messages up to the first that fits."""
    messages = []
    while not (messages and messages[-1].topic == topic and condition(messages[-1])):
        messages.append(receiver.receive(PATIENCE_S))
        assert messages[-1], f"no {topic} after {[message.topic for message in messages[:-1]]}"
    return messages


def catch_up(subscriber, client):
    """Every message up to now, without guessing how long to wait."""
    with Client(client.endpoint, page="marker") as marker:
        ref = str(time.monotonic())
        marker.stroke([[0, 0]], ref=ref)
        messages = until(subscriber, "stroke.added", lambda message: message.event.ref == ref)
        marker.close_page()
    messages += until(subscriber, "page.cleared", lambda message: message.page == "marker")
    return [message for message in messages if message.page != "marker"]


def connect(kind, endpoint, **options):
    """A plain ZeroMQ socket."""
    socket = zmq.Context.instance().socket(kind)
    for name, value in {"linger": 0, "rcvtimeo": PATIENCE_S * 1000, **options}.items():
        setattr(socket, name, value)
    socket.connect(endpoint)
    return socket


def points(strokes, shift=0):
    return [(stroke.xy * 40 + shift).tolist() for stroke in strokes]


def read(client, *strokes):
    """On an empty page."""
    client.clear()
    for stroke in strokes:
        client.stroke(stroke)
    return reading(client)


def reading(client):
    return sorted((symbol.label, symbol.strokes) for symbol in client.snapshot().symbols)


def labels(client, strokes):
    return [label for label, _ in read(client, *points(strokes))]


def code_of(request, *arguments, **keys):
    with pytest.raises(RefusedError) as refusal:
        request(*arguments, **keys)
    return refusal.value.code


def free_endpoints():
    with socket.create_server(("127.0.0.1", 0)) as first, socket.create_server(("127.0.0.1", 0)) as second:
        return [f"tcp://127.0.0.1:{server.getsockname()[1]}" for server in (first, second)]


def configure_remote(places):
    """Gives the two endpoints, and the keys of the one listed client."""
    folder = places.config.parent
    (folder / "clients").mkdir()
    server_public, _ = zmq.auth.load_certificate(zmq.auth.create_certificates(folder, "server")[0])
    friend = zmq.auth.load_certificate(zmq.auth.create_certificates(folder / "clients", "friend")[1])
    publish, control = free_endpoints()
    places.config.write_text(
        f'[remote]\npublish = "{publish}"\ncontrol = "{control}"\n'
        'secret_key = "server.key_secret"\nclient_keys = "clients"'
    )
    return publish, control, CurveKeys(server_public, *friend)


def topics(messages):
    return [message.topic for message in messages]


class Notebook(list):
    """Stands in for the teacher."""

    def check(self, label, model):
        pass

    def teach(self, example, vocabulary, model):
        self.append(example.strokes)
        return len(self), []


class Daemon:
    """It uses the default endpoints, which conftest.py has moved to a private folder."""

    def __init__(self, stack, *arguments, **options):
        self._stack = stack
        device = [] if {"--replay", "--device"} & set(arguments) else ["--device", "none"]
        command = [*SKETCHD, "run", *device, *map(str, arguments)]
        self.process = stack.enter_context(
            subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **options)
        )
        stack.callback(self.process.kill)
        first_line = self.process.stderr.readline()
        assert "ready" in first_line, first_line + self.process.stderr.read()

    def client(self, **options):
        return self._stack.enter_context(Client(timeout=PATIENCE_S, **options))

    def subscriber(self, **options):
        return self._stack.enter_context(Subscriber(timeout=PATIENCE_S, **options))

    def listener(self, *prefixes):
        listener = self._stack.enter_context(Listener(prefixes))
        listener.wait_until_live(PATIENCE_S)
        return listener

    def draw(self, *points):
        """With its pen, if it was started with `PEN`."""
        self.process.stdin.buffer.write(as_raw(frames(*line(*points)), "<IIHHi"))
        self.process.stdin.flush()

    def stop(self):
        """Returns the rest of its log."""
        self.process.terminate()
        assert self.process.wait(PATIENCE_S) == 0
        return self.process.stderr.read()
