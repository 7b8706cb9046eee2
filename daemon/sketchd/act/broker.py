"""Publishing on MQTT.

Each message has a connection of its own, and is sent only if the broker accepts that connection in time.
A lasting connection would look healthy while the broker or the network is stalled, and deliver late.
"""

import logging
import secrets
import socket
import ssl
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from paho.mqtt.client import Client, error_string
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.reasoncodes import ReasonCode

from sketchd.act.clock import now_s
from sketchd.act.errors import ActError
from sketchd.act.file import ActionsFile, MqttMessage

log = logging.getLogger(__name__)

PLAIN_PORT, TLS_PORT = 1883, 8883
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")
_FAILURES = ActError, OSError, UnicodeError  # the last is for a host name that DNS cannot spell


class Broker:
    """It works on one thread of its own, so messages keep their order and delay no other action."""

    def __init__(self, file: ActionsFile) -> None:
        table = file.settings.broker
        needs_tls = bool(table.ca_file) or table.host.lower() not in _THIS_MACHINE
        has_tls = needs_tls if table.tls is None else table.tls
        self.host = table.host
        self.port = table.port or (TLS_PORT if has_tls else PLAIN_PORT)
        self.name = f"the broker at {self.host}:{self.port} ({'with' if has_tls else 'without'} TLS)"
        self._tls = _tls_context(file.beside(table.ca_file) if table.ca_file else None) if has_tls else None
        self._username = table.username
        self._password = _read_password(file.beside(table.password_file)) if table.password_file else None
        self._patience_s = file.settings.max_delay_ms / 1000
        self._worker = ThreadPoolExecutor(max_workers=1)

    def check(self) -> None:
        """Log whether it lets us in, so that a wrong password shows before the first gesture."""
        self._worker.submit(self._check).add_done_callback(_log_bug)

    def publish(self, message: MqttMessage, deadline_s: float) -> None:
        self._worker.submit(self._publish, message, deadline_s).add_done_callback(_log_bug)

    def close(self) -> None:
        self._worker.shutdown()  # soon, since each message has a deadline

    def _check(self) -> None:
        try:
            with self._connection(now_s() + self._patience_s):
                log.info("%s answers", self.name)
        except _FAILURES as error:
            log.warning("cannot use %s for now: %s", self.name, error)

    def _publish(self, message: MqttMessage, deadline_s: float) -> None:
        try:
            with self._connection(deadline_s) as client:
                sending = client.publish(message.topic, message.payload, message.qos, message.retain)
                if sending.rc:
                    raise ActError(error_string(sending.rc))
                _wait(client, sending.is_published, deadline_s)
        except _FAILURES as error:
            log.error("gave up publishing on %r to %s: %s", message.topic, self.name, error)

    @contextmanager
    def _connection(self, deadline_s: float) -> Iterator[Client]:
        client_id = f"sketchd{secrets.token_hex(8)}"  # every broker takes 23 letters and digits
        client = Client(CallbackAPIVersion.VERSION2, client_id, reconnect_on_failure=False)
        client.username_pw_set(self._username, self._password)
        if self._tls:
            client.tls_set_context(self._tls)
        answers: list[ReasonCode] = []
        client.on_connect = lambda _client, _data, _flags, answer, _properties: answers.append(answer)
        client.connect_timeout = _time_left_s(deadline_s)
        client.connect(self.host, self.port)
        try:
            _wait(client, lambda: bool(answers), deadline_s)
            if answers[0].is_failure:
                raise ActError(f"it refused the connection: {answers[0]}")
            _stop_resending(client, _time_left_s(deadline_s))
            yield client
        finally:
            client.disconnect()


def _wait(client: Client, is_done: Callable[[], bool], deadline_s: float) -> None:
    while not is_done():
        if (failure := client.loop(_time_left_s(deadline_s))) and not is_done():
            raise ActError(error_string(failure))


def _time_left_s(deadline_s: float) -> float:
    if (left_s := deadline_s - now_s()) <= 0:
        raise ActError("it did not answer in time")
    return left_s


def _stop_resending(client: Client, after_s: float) -> None:
    """If the network fails just now, the kernel would otherwise try for minutes, and deliver late."""
    if isinstance(connection := client.socket(), socket.socket):
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, int(after_s * 1000) + 1)


def _log_bug(job: Future[None]) -> None:
    job.result()  # the executor logs what a callback raises


def _tls_context(ca_file: Path | None) -> ssl.SSLContext:
    """It verifies the broker's certificate and its name."""
    try:
        return ssl.create_default_context(cafile=ca_file)
    except OSError as error:
        raise ActError(f"cannot read certificates from {ca_file}: {error.strerror}") from None


def _read_password(path: Path) -> str:
    try:
        password = path.read_text(encoding="utf-8-sig").rstrip("\n")
    except OSError as error:  # without the path, in case the password itself was put there
        raise ActError(f"cannot read password_file in [broker]: {error.strerror}") from None
    except UnicodeDecodeError:
        raise ActError(f"{path}: this is not UTF-8 text: save it as that") from None
    if not password or "\n" in password:
        raise ActError(f"{path} must hold the password, on one line")
    if path.stat().st_mode & 0o004:
        log.warning("every user may read the password: run chmod 600 on %s", path)
    return password
