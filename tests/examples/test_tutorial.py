"""docs/tutorial.md, block by block. test_install.py covers installing."""

import os
import re
import shlex
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

from service.harness import PATIENCE_S
from view.browsing import private_places

TUTORIAL = Path(__file__).parents[2] / "docs/tutorial.md"


def test_a_newcomers_symbol_arrives_in_their_program(tmp_path, monkeypatch):
    blocks = re.findall(r"```\w+\n(.*?)```", TUTORIAL.read_text(), re.DOTALL)
    _install, view, teach, taught, listen, draw, heard, tidy = blocks
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}:{os.environ['PATH']}")

    def shell(commands):
        return subprocess.check_output(["sh", "-ec", commands], text=True, timeout=PATIENCE_S)

    with private_places() as places, ExitStack() as stack:

        def start(*command):
            process = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
            stack.callback(process.terminate)
            assert process.stdout.readline()
            return process

        start(*shlex.split(view), "--no-browser")
        assert shell(teach) == taught
        listener = start(sys.executable, "-c", listen)
        subprocess.run([sys.executable, "-c", draw], check=True)
        assert listener.communicate(timeout=PATIENCE_S)[0] == heard
        assert "bolt" in shell(tidy)
        assert not any(places.taught.glob("*.ndjson"))
