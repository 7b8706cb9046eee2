import json
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from xml.etree import ElementTree

import pytest

from service.harness import NEVER_MS, Daemon, shape
from view.browsing import private_places
from view.needs import need

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def stack():
    with private_places(), ExitStack() as stack:
        yield stack


def start(stack, *command):
    """Returns once the example has said that it is listening."""
    pipes = dict.fromkeys(("stdout", "stderr"), subprocess.PIPE)
    process = stack.enter_context(subprocess.Popen(command, cwd=EXAMPLES, text=True, **pipes))
    stack.callback(process.kill)
    assert process.stderr.readline().startswith(("listening", "watching"))
    return process


def draw(client, label):
    for points in shape(label):
        client.stroke(points)
    client.flush()


def test_node_hears_a_symbol(stack):
    need(shutil.which("node") and (EXAMPLES / "node_modules/zeromq").exists(), "Node.js and `npm install`")
    daemon = Daemon(stack)
    node = start(stack, "node", "subscriber.mjs")
    draw(daemon.client(page="notes"), "star")
    heard = json.loads(node.stdout.readline())
    assert (heard["page"], heard["label"]) == ("notes", "star")


def test_a_note_swaps_shapes_and_keeps_other_ink(stack, tmp_path):
    client = Daemon(stack).client()
    strokes = [[[500, 500]], *shape("rectangle"), *shape("star")]
    command = [sys.executable, EXAMPLES / "notes.py", tmp_path / "note.svg"]
    subprocess.run(command, input="\n".join(map(json.dumps, strokes)), text=True, check=True)
    rectangle, star, dot = ElementTree.parse(tmp_path / "note.svg").getroot()
    assert [(path[0].text, path.get("d").count("L")) for path in (rectangle, star)] == [
        ("rectangle", 3),
        ("star", 4),
    ]
    assert dot.get("d").startswith("M 500")
    assert client.status().pages == []


def test_gestures_run_once_for_each_commit_with_no_shell_and_after_a_restart(stack, tmp_path):
    (config := tmp_path / "gestures.toml").write_text(
        'pages = ["pad"]\n[commands]\nstar = ["echo", "$HOME; *"]\n'
        'triangle = ["echo", "last"]\nellipse = ["./absent"]'
    )
    daemon = Daemon(stack)
    gestures = start(stack, sys.executable, "gestures.py", config)
    pad, other = daemon.client(page="pad"), daemon.client(page="other")
    other.configure(mode="gesture")
    pad.configure(settle_ms=NEVER_MS)
    draw(other, "star")
    pad.stroke(*shape("star"))
    pad.undo()
    for label in "rectangle", "ellipse", "star":
        draw(pad, label)
    assert gestures.stdout.readline() == "$HOME; *\n"
    assert "cannot run ./absent" in next(line for line in gestures.stderr if "watching" not in line)

    daemon.stop()
    restarted = Daemon(stack)
    assert "watching" in gestures.stderr.readline()
    draw(restarted.client(page="pad"), "triangle")
    assert gestures.stdout.readline() == "last\n"
    gestures.kill()
    assert gestures.stdout.read() == ""


def test_the_sample_config_is_valid_and_a_shell_line_is_not(stack, tmp_path):
    Daemon(stack)
    start(stack, sys.executable, "gestures.py", "gestures.toml")
    (config := tmp_path / "bad.toml").write_text('[commands]\nstar = "echo hi"')
    result = subprocess.run(
        [sys.executable, EXAMPLES / "gestures.py", config], capture_output=True, text=True
    )
    assert "Expected `array`, got `str`" in result.stderr
