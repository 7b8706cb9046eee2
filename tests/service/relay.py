"""A TCP relay on loopback, whose connections can fall silent as they do when a machine loses power."""

import socket
import threading
from contextlib import ExitStack, suppress

from sketchd.places import loopback_address


class Relay(ExitStack):
    def __init__(self, target):
        super().__init__()
        self._target = loopback_address(target)
        self._server = self._closing(socket.create_server(("127.0.0.1", 0)))
        self.endpoint = f"tcp://127.0.0.1:{self._server.getsockname()[1]}"
        self.connections = 0
        self._muted = 0  # how many of them, oldest first
        self.target_hung_up = threading.Event()
        self.pinged = {"client": threading.Event(), "target": threading.Event()}  # by sender; not under CURVE
        _spawn(self._accept)

    def mute(self):
        """The present connections pass nothing more, not even their closing. New ones work."""
        self._muted = self.connections

    def _accept(self):
        while True:
            near = self._closing(self._server.accept()[0])
            far = self._closing(socket.create_connection(self._target))
            self.connections += 1
            _spawn(self._carry, near, far, self.connections, "client")
            _spawn(self._carry, far, near, self.connections, "target")

    def _carry(self, source, sink, number, sender):
        with suppress(OSError):
            while data := source.recv(65536):
                if number > self._muted:
                    sink.sendall(data)
                    if b"\x04PING" in data:
                        self.pinged[sender].set()
        if sender == "target":
            self.target_hung_up.set()
        if number > self._muted:
            sink.shutdown(socket.SHUT_RDWR)

    def _closing(self, connection):
        self.enter_context(connection)
        self.callback(_quietly, connection.shutdown, socket.SHUT_RDWR)  # which wakes its thread
        return connection


def _spawn(*call):
    threading.Thread(target=_quietly, args=call, daemon=True).start()


def _quietly(function, *arguments):
    with suppress(OSError):
        function(*arguments)
