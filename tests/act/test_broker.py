"""MQTT, against a Mosquitto of each test's own."""

import logging
import signal
from contextlib import closing

import pytest

from act.harness import MOSQUITTO, PASSWORD, USERNAME, Act, Lamp, Mosquitto, PipedPen, make_certificate
from service.harness import PATIENCE_S
from sketchd.act.broker import Broker
from sketchd.act.clock import now_s
from sketchd.act.errors import ActError
from sketchd.act.file import MqttMessage, read_actions
from view.needs import need


@pytest.fixture
def start_mosquitto(stack, tmp_path):
    need(MOSQUITTO, "mosquitto")
    return lambda **options: Mosquitto(stack, tmp_path, **options)


@pytest.fixture
def mosquitto(start_mosquitto):
    return start_mosquitto()


@pytest.fixture
def file_for(write, tmp_path):
    def file_for(port, more="", password=PASSWORD):
        (secret := tmp_path / "secret").touch(0o600)
        secret.write_text(password + "\r\n", encoding="utf-8")
        return write(
            'min_confidence = 0\n[mqtt]\nstar = {topic = "lamp", payload = "TOGGLE"}\n[broker]\n'
            f'host = "127.0.0.1"\nport = {port}\nusername = "{USERNAME}"\npassword_file = "secret"\n{more}'
        )

    return file_for


def publish(path, *payloads, patience_s=PATIENCE_S, **options):
    """Returns once each is sent or given up."""
    with closing(Broker(read_actions(path))) as broker:
        for payload in payloads:
            broker.publish(MqttMessage("lamp", payload, **options), now_s() + patience_s)


def test_a_pens_gesture_switches_a_lamp_over_tls_though_the_broker_started_later(stack, mosquitto, file_for):
    mosquitto.stop()
    pen = PipedPen(stack)
    act = Act(stack, file_for(mosquitto.tls_port, 'ca_file = "broker.crt"'))
    act.until("cannot use the broker")
    mosquitto.start()
    lamp = mosquitto.lamp()
    pen.plug_in()
    act.until("watching")
    pen.draw("star")
    assert lamp.hear() == "TOGGLE"
    act.until("publish on 'lamp'")
    assert PASSWORD not in "".join(act.log)


@pytest.mark.parametrize("qos", [0, 1, 2])
def test_messages_arrive_once_and_in_order(mosquitto, file_for, qos, caplog):
    lamp = mosquitto.lamp()
    publish(file_for(mosquitto.port), *"abcdé", qos=qos)
    assert [lamp.hear() for _ in range(5)] == list("abcdé")
    assert caplog.text == ""


@pytest.mark.parametrize(("options", "first"), [({}, "new"), ({"retain": True}, "old"), ({"qos": 1}, "old")])
def test_a_lamp_that_was_away_gets_nothing_old_by_default(mosquitto, file_for, options, first):
    with Lamp(mosquitto.port):
        pass
    publish(file_for(mosquitto.port), "old", **options)
    lamp = mosquitto.lamp()
    publish(file_for(mosquitto.port), "new")
    assert lamp.hear() == first


@pytest.mark.parametrize("qos", [0, 1])
def test_a_stalled_broker_gets_nothing_when_it_wakes(mosquitto, file_for, qos, caplog):
    lamp = mosquitto.lamp()
    mosquitto.process.send_signal(signal.SIGSTOP)
    publish(file_for(mosquitto.port), "old", "older", patience_s=0.3, qos=qos)
    mosquitto.process.send_signal(signal.SIGCONT)
    publish(file_for(mosquitto.port), "new")
    assert lamp.hear() == "new"
    assert caplog.text.count("did not answer in time") == 2


def test_a_wrong_password_is_reported_and_not_shown(mosquitto, file_for, caplog):
    with closing(Broker(read_actions(file_for(mosquitto.port, password="hunter2")))) as broker:
        broker.check()
    assert "Not authorized" in caplog.text
    assert "hunter2" not in caplog.text


@pytest.mark.parametrize(
    ("address", "trust"),
    [
        ("127.0.0.1", "tls = true"),
        ("127.0.0.1", 'ca_file = "other.crt"'),
        ("127.0.0.2", 'ca_file = "broker.crt"'),
    ],
    ids=["unknown to the system", "another authority's", "another host's"],
)
def test_a_certificate_is_verified(start_mosquitto, file_for, tmp_path, caplog, address, trust):
    mosquitto = start_mosquitto(certified_address=address)
    make_certificate(tmp_path / "other.crt", address)
    publish(file_for(mosquitto.tls_port, trust), "ON")
    assert "certificate verify failed" in caplog.text


@pytest.mark.parametrize(
    ("table", "name"),
    [
        ("", "localhost:1883 (without TLS)"),
        ('host = "hub.invalid"', "hub.invalid:8883 (with TLS)"),
        ('host = "hub.invalid"\ntls = false', "hub.invalid:1883 (without TLS)"),
    ],
)
def test_another_machine_is_called_with_tls_by_default(write, table, name):
    file = read_actions(write(f'[commands]\nstar = ["true"]\n[broker]\n{table}'))
    assert Broker(file).name.endswith(name)  # making it connects to nothing


def test_a_password_file_must_be_there_and_should_be_private(file_for, tmp_path, caplog):
    caplog.set_level(logging.WARNING)
    file = read_actions(file_for(1))
    Broker(file)
    assert caplog.text == ""
    (tmp_path / "secret").chmod(0o644)
    Broker(file)
    assert "chmod 600" in caplog.text
    (tmp_path / "secret").unlink()
    with pytest.raises(ActError, match="cannot read password_file"):
        Broker(file)
