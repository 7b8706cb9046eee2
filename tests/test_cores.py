"""Work on every core. It copies its process, so each test starts a small one for it."""

import subprocess
import sys

import pytest

PROGRAM = """
import os, time
from sketchd.cli.cores import on_every_core
from sketchd.errors import SketchdError

os.sched_getaffinity = lambda _: {{0, 1}}
parent = os.getpid()

def batches():
    yield from range({count})
    raise SketchdError("bad input")

def work(batch):
    {work}
    yield batch if os.getpid() != parent else "here"

try:
    for result in on_every_core(work, batches()):
        print(result, flush=True)
except SketchdError as error:
    print(error)
"""


def printed(count, work="pass"):
    """It returns only once every worker has ended too, since they share the output."""
    command = [sys.executable, "-c", PROGRAM.format(count=count, work=work)]
    result = subprocess.run(command, capture_output=True, text=True, timeout=60, check=False)
    assert not result.stderr
    return result.stdout.splitlines()


@pytest.mark.parametrize("count", [2, 30])
def test_results_come_in_order_and_before_a_fault_in_the_input(count):
    assert printed(count, "time.sleep(0.2 * (batch == 0))") == [*map(str, range(count)), "bad input"]


def test_one_batch_starts_no_worker():
    assert printed(1) == ["here", "bad input"]


def test_a_fault_in_the_work_comes_after_what_its_batch_had_given():
    failing = "if batch == 1: yield 'half'; raise SketchdError('bad batch')"
    assert printed(30, failing) == ["0", "half", "bad batch"]


def test_a_killed_worker_is_reported():
    assert printed(30, "os.kill(os.getpid(), 9)") == [
        "a worker process was killed, perhaps for lack of memory"
    ]


def test_workers_end_when_their_parent_is_killed():
    assert printed(30, "if batch == 0: os.kill(parent, 9)") == []
