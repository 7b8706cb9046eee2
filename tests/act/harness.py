"""A real `sketchd act`, a synthetic pen for a real daemon, and a real broker on loopback."""

import os
import queue
import shutil
import socket
import subprocess
import threading
import time

from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

from service.harness import PATIENCE_S, SKETCHD, Daemon, shape
from sketchd.pen import codes
from sketchd.pen.recordings.evemu import format_event, format_header
from sketchd.service.demo_recording import TABLET, UNITS_PER_MM

MOSQUITTO = shutil.which("mosquitto", path=f"{os.environ['PATH']}:/usr/sbin")
USERNAME, PASSWORD = "pi", "correct hörse"


def _lines_of(stream):
    lines = queue.SimpleQueue()
    threading.Thread(target=lambda: [lines.put(line.rstrip("\n")) for line in stream], daemon=True).start()
    return lines


class Act:
    def __init__(self, stack, path, *options):
        pipes = dict.fromkeys(("stdout", "stderr"), subprocess.PIPE)
        self.process = subprocess.Popen([*SKETCHD, "act", path, *options], text=True, **pipes)
        stack.callback(self.process.wait)
        stack.callback(self.process.kill)
        self.log = []
        self._log, self._output = _lines_of(self.process.stderr), _lines_of(self.process.stdout)

    def until(self, text):
        """The next line of the log that has this text."""
        while True:
            try:
                self.log.append(self._log.get(timeout=PATIENCE_S))
            except queue.Empty:
                raise AssertionError(f"no {text!r} after {self.log}") from None
            if text in self.log[-1]:
                return self.log[-1]

    def output(self):
        """The next line that a command prints."""
        return self._output.get(timeout=PATIENCE_S)


class PipedPen:
    """A new daemon, which takes what is written to its standard input for a pen."""

    page = "pen:replay"

    def __init__(self, stack):
        self.daemon = Daemon(stack, "--replay", "-", "--fast", stdin=subprocess.PIPE)
        self._seconds = 0.0

    def plug_in(self):
        self._write(format_header(TABLET) + format_event((0.0, codes.EV_SYN, codes.SYN_REPORT, 0)))

    def draw(self, label):
        self._seconds += 10  # a pause, by the pen's clock
        for points in shape(label):
            frames = [self._frame(point, is_down=True) for point in points]
            self._write("".join([*frames, self._frame(points[-1], is_down=False)]))

    def _frame(self, point, is_down):
        self._seconds += 0.005
        x, y = (round(mm * UNITS_PER_MM) for mm in point)
        events = [
            (codes.EV_KEY, codes.BTN_TOOL_PEN, 1),
            (codes.EV_KEY, codes.BTN_TOUCH, int(is_down)),
            (codes.EV_ABS, codes.ABS_X, x),
            (codes.EV_ABS, codes.ABS_Y, y),
            (codes.EV_SYN, codes.SYN_REPORT, 0),
        ]
        return "".join(format_event((self._seconds, *event)) for event in events)

    def _write(self, text):
        self.daemon.process.stdin.write(text)
        self.daemon.process.stdin.flush()


def make_certificate(path, address):
    """A self-signed one, with its key beside it."""
    options = f"-x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN={path.stem}".split()
    files = "-out", path, "-keyout", path.with_suffix(".key")
    command = ["openssl", "req", *options, "-addext", f"subjectAltName=IP:{address}", *files]
    subprocess.run(command, check=True, capture_output=True)


class Mosquitto:
    """It asks for a password on both its ports. `broker.crt` in the folder is its certificate."""

    def __init__(self, stack, folder, certified_address="127.0.0.1"):
        self._stack = stack
        with socket.create_server(("127.0.0.1", 0)) as plain, socket.create_server(("127.0.0.1", 0)) as tls:
            self.port, self.tls_port = plain.getsockname()[1], tls.getsockname()[1]
        make_certificate(folder / "broker.crt", certified_address)
        subprocess.run(["mosquitto_passwd", "-b", "-c", folder / "users", USERNAME, PASSWORD], check=True)
        self._config = folder / "mosquitto.conf"
        self._config.write_text(
            "user root\n"  # if root starts it, it would otherwise lose access to the folder
            f"password_file {folder}/users\n"
            f"listener {self.port} 127.0.0.1\n"
            f"listener {self.tls_port} 127.0.0.1\n"
            f"certfile {folder}/broker.crt\n"
            f"keyfile {folder}/broker.key\n"
        )
        self.start()

    def start(self):
        command = [MOSQUITTO, "-c", self._config]
        self.process = self._stack.enter_context(subprocess.Popen(command, stderr=subprocess.PIPE, text=True))
        self._stack.callback(self.process.kill)
        assert any("running" in line for line in self.process.stderr)

    def stop(self):
        self.process.kill()  # it misses a SIGTERM that comes just after it begins to listen
        self.process.wait()

    def lamp(self):
        return self._stack.enter_context(Lamp(self.port))


class Lamp:
    """A subscriber to every topic, whose session the broker keeps while it is away."""

    def __init__(self, port):
        self._heard, subscribed = [], []
        self._client = Client(CallbackAPIVersion.VERSION2, "lamp", clean_session=False)
        self._client.username_pw_set(USERNAME, PASSWORD)
        self._client.on_message = lambda _, __, message: self._heard.append(message.payload.decode())
        self._client.on_subscribe = lambda *_: subscribed.append(True)
        self._client.connect("127.0.0.1", port)
        self._client.subscribe("#", qos=1)
        self._wait_for(subscribed)

    def hear(self):
        self._wait_for(self._heard)
        return self._heard.pop(0)

    def _wait_for(self, arrivals):
        deadline = time.monotonic() + PATIENCE_S
        while not arrivals:
            assert time.monotonic() < deadline
            assert not self._client.loop()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._client.disconnect()
