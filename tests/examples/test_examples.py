import json
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from xml.etree import ElementTree

import pytest

from act.harness import Act, PipedPen
from service.harness import Daemon, shape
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
    assert process.stderr.readline().startswith("listening")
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


def test_the_sample_actions_answer_a_gesture(stack):
    pen = PipedPen(stack)
    act = Act(stack, EXAMPLES / "gestures.toml")
    pen.plug_in()
    act.until("watching")
    pen.draw("star")
    assert act.output() == "You drew a star"
