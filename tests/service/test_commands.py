"""`demo`, `listen`, `model`, `reload` and `doctor`."""

import json
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from service.harness import PATIENCE_S, SKETCHD, complaint, shape, sketchd, until
from sketchd.model.folder import load_model
from sketchd.pen.survey import InputNode
from sketchd.service import doctor
from sketchd.service.config import ConfigSource
from sketchd.service.demo_recording import SHAPES


@contextmanager
def listening(*arguments):
    with subprocess.Popen([*SKETCHD, "listen", *arguments], stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout
        finally:
            process.kill()


def test_the_demo_recognises_its_shapes_whatever_the_users_config(places):
    places.config.write_text("not TOML")
    result = sketchd("demo")
    assert result.returncode == 0, result.stderr
    settled = dict(re.findall(r"symbol\.settled +\S+ +#(\d+) (\w+)", result.stdout))
    # A stall settles the arrow's shaft.
    assert [label for label in settled.values() if label != "line"] == list(SHAPES)
    assert re.search(r"arrow .*, source #\d+, target #\d+", result.stdout)


def test_listen_finds_the_daemon_and_keeps_names_from_steering_the_terminal(daemon):
    with listening("status", "symbol.") as text, listening("--json", "status", "symbol.") as lines:
        assert text.readline().startswith("status")
        assert json.loads(lines.readline())["topic"] == "status"
        daemon.client(page="\x1b[2J\x9bé").stroke(*shape("star"))
        shown = next(line for line in text if not line.startswith("status"))
        line = next(line for line in lines if json.loads(line)["topic"] != "status")
    assert re.fullmatch(r"symbol\.provisional +\\x1b\[2J\\x9bé +#0 star \(\d+%\) from stroke 0\n", shown)
    assert line.isascii()
    assert json.loads(line)["page"] == "\x1b[2J\x9bé"


def test_model_install_switches_the_daemon_and_outlasts_it(start, model, other_model):
    daemon, other_id = start(), load_model(other_model).id
    assert json.loads(sketchd("model", "info", "--json").stdout)["running"] == model.id != other_id
    assert "running it" in sketchd("model", "install", other_model).stdout
    assert re.search(rf"running +{other_id}", sketchd("model", "info").stdout)
    daemon.stop()
    assert start().client().status().model.id == other_id


def test_model_install_refuses_what_the_daemon_would_not_run(daemon, places, model, other_model):
    places.config.write_text('[page]\nlabels = ["star"]')
    assert "no label 'star'" in complaint("model", "install", other_model)
    places.config.write_text('model = "elsewhere"')
    assert "remove that line" in complaint("model", "install", other_model)
    places.config.unlink()
    next(other_model.glob("*.onnx")).write_bytes(b"damaged")
    assert "checksum" in complaint("model", "install", other_model)
    assert not places.model.exists()
    assert model.id in sketchd("reload").stdout


PANEL = InputNode(Path("/dev/input/event77"), "Panel", "panel-1", "", "touch", readable=True)


def faults(places, *nodes):
    findings = doctor.Doctor(ConfigSource(places), nodes).examine()
    return {finding.text: finding.fix for finding in findings if finding.is_fault}


def fix_for(text, found):
    [fix] = [fix for fault, fix in found.items() if text in fault]
    return fix


def test_reload_does_not_wait_for_a_socket_that_nobody_holds(daemon, places):
    places.config.write_text(f'control = "{places.control}-moved"')
    assert "needs a restart" in complaint("reload")


def test_doctor_passes_a_sound_daemon_and_fails_a_bad_config(daemon, places):
    places.config.write_text('device = "none"')
    assert sketchd("doctor").returncode == 0
    places.config.write_text('devise = "none"')
    result = sketchd("doctor")
    assert (result.returncode, "did you mean 'device'" in result.stdout) == (1, True)


def test_doctor_names_each_broken_link(places, monkeypatch):
    monkeypatch.setattr(doctor, "ANSWER_TIMEOUT_S", 0.05)
    places.model.mkdir(parents=True)
    found = faults(places, PANEL)
    assert "model install" in fix_for("cannot use the model", found)
    assert fix_for("no daemon", found) == "sketchd run"
    assert 'device = "panel-1"' in fix_for("no pen", found)


def test_doctor_finds_a_device_by_its_id(places, monkeypatch):
    monkeypatch.setattr(doctor, "ANSWER_TIMEOUT_S", 0.05)
    places.config.write_text('device = ["panel-1", "panel-2"]')
    assert [fault.split()[0] for fault in faults(places, PANEL) if "plugged" in fault] == ["panel-2"]


def test_doctor_reports_contact_with_no_position(start, places, tmp_path):
    (path := tmp_path / "odd.evemu").write_text(
        "# EVEMU 1.3\nN: odd\n"
        + "".join(f"E: 0.{t} 0001 014a {t % 2}\nE: 0.{t} 0000 0000 0\n" for t in (1, 2))
    )
    listener = start("--replay", path).listener()
    until(listener, "status", lambda message: any(p.code == "no_position" for p in message.event.problems))
    assert "sketchd record" in fix_for("contact but no position", faults(places))


def test_the_protocol_manuals_example_runs(daemon):
    manual = (Path(__file__).parents[2] / "docs/protocol.md").read_text()
    [example] = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    output = subprocess.check_output([sys.executable, "-c", example], text=True, timeout=PATIENCE_S)
    assert output == "notes rectangle\n"
