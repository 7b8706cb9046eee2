"""The daemon's start and its wake-ups when idle or, given a number of strokes, its memory over a long run.

    python benchmarks/service.py
    python benchmarks/service.py 200000

Starts are timed in turns with their yardstick, since a machine's speed drifts. In the long run half the
strokes come from a replayed pen, whose page trims itself, and the rest from apps, which also move, erase,
undo and redo. Subscribers come, stall and go. Memory is sampled after every 200 strokes. It falls
whenever the apps clear their pages, so each row gives the range of the samples since the row before.
"""

import math
import os
import subprocess
import sys
import time
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import cycle, islice

import numpy as np
import psutil

from common import SKETCHD, ink, print_table
from hosting import Host, as_raw_events, memory_mb
from sketchd.client import NUMBERED_TOPICS, Client, Listener, Subscriber
from sketchd.ink.drawing import Stroke
from sketchd.protocol import MAX_PEN_PAGE_STROKES, SUBSCRIBER_BACKLOG

YARDSTICK = sys.executable, "-c", "import numpy, onnxruntime, zmq"
STARTS = 9
TAUGHT_EXAMPLES = 200
IDLE_S = 10
WATCHDOG_S = 4  # so it is fed every 2 s
ROUND_STROKES = 200  # half of them the pen's
WARM_UP_STROKES = 5 * MAX_PEN_PAGE_STROKES  # by when the pen's page has filled and all the ink has been seen


def seconds_to_end(*command: str) -> float:
    start = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def seconds_to_ready(host: Host) -> float:
    start = time.perf_counter()
    with host.daemon():
        return time.perf_counter() - start


def start_rows() -> Iterator[tuple[str, str]]:
    with ExitStack() as stack:
        plain, taught = Host(stack), Host(stack)
        with taught.daemon("--device=none"), Client(taught.places.control) as client:
            for drawing in ink("nicicon/dev")[:TAUGHT_EXAMPLES]:
                client.teach(drawing.word, ink=[stroke.points() for stroke in drawing.strokes])
        turns = [
            (
                seconds_to_end(*YARDSTICK),
                seconds_to_end(*SKETCHD, "--help"),
                seconds_to_ready(plain),
                seconds_to_ready(taught),
            )
            for _ in range(STARTS)
        ]
    yardstick, *times = np.median(turns, axis=0)
    yield "importing numpy, onnxruntime and zmq", f"{1000 * yardstick:.0f} ms"
    names = "`sketchd --help`", "start to ready", f"the same with {TAUGHT_EXAMPLES} taught examples"
    for name, seconds in zip(names, times, strict=True):
        yield name, f"{seconds / yardstick:.1f} times that"


def sleeps(pid: int) -> int:
    """How often its threads have gone to sleep, which each does once after every wake-up."""
    threads = psutil.Process(pid).threads()
    return sum(psutil.Process(thread.id).num_ctx_switches().voluntary for thread in threads)


def idle_wake_ups(daemon: subprocess.Popen) -> str:
    time.sleep(2)  # for the page to settle, and clients to connect
    before = sleeps(daemon.pid)
    time.sleep(IDLE_S)
    return str(sleeps(daemon.pid) - before)


def idle_rows() -> Iterator[tuple[str, str]]:
    with ExitStack() as stack:
        host = Host(stack)
        with host.daemon() as daemon:
            yield "alone", idle_wake_ups(daemon)
            with Subscriber(host.places.publish, host.places.control, live_pen=True):
                with Client(host.places.control) as client:
                    client.stroke([[0, 0], [80, 1]])
                yield "with a subscriber, after a stroke", idle_wake_ups(daemon)
            with host.running("view", "--no-browser") as view:
                assert view.stdout.readline(), "`sketchd view` did not start"
                yield "with `sketchd view`", idle_wake_ups(daemon)
        with host.daemon(WATCHDOG_USEC=str(WATCHDOG_S * 10**6)) as daemon:
            yield f"with a watchdog that it feeds {2 * IDLE_S // WATCHDOG_S} times", idle_wake_ups(daemon)


def use_app_pages(client: Client, strokes: Iterator[Stroke], turn: int) -> None:
    quarter = ROUND_STROKES // 8
    client.page = "gestures"
    client.configure(mode="gesture")
    for stroke in islice(strokes, quarter):
        client.stroke(stroke.points())
        client.flush()
    for client.page in "cleared", "committed", f"closed {turn}":
        for stroke in islice(strokes, quarter):
            client.stroke(stroke.points())
    client.close_page()
    client.page = "cleared"
    drawn = [stroke.id for stroke in client.snapshot().strokes]
    client.move(drawn, (1, 0, 0, 1, 3, 3))
    client.move(drawn[-1:], (1, 0, 0, 1, 40, 0))  # which may tear a symbol apart
    client.erase(drawn[-3:-1])
    for op in "undo", "undo", "redo":
        client.request(op)
    client.request("undo", page="committed")
    client.request("commit", page="committed")
    if turn % 4 == 0:
        client.request("clear", page="cleared", undoable=turn % 8 == 0)
        client.request("clear", page="committed")


def memory_rows(total_strokes: int) -> Iterator[tuple[str, ...]]:
    strokes = cycle([stroke for page in ink("notes/dev") for stroke in page.strokes])
    megabytes = []
    rounds = total_strokes // ROUND_STROKES
    with ExitStack() as stack:
        host = Host(stack)
        daemon = stack.enter_context(host.daemon("--replay=-", "--raw=16", "--fast"))
        client = stack.enter_context(Client(host.places.control, timeout=600))
        stalled: deque[Listener] = deque()
        for turn in range(rounds):
            stalled.append(stack.enter_context(Listener([*NUMBERED_TOPICS, "pen."], host.places.publish)))
            if len(stalled) > SUBSCRIBER_BACKLOG // ROUND_STROKES // 4:
                stalled.popleft().close()
            with Subscriber(host.places.publish, host.places.control, timeout=600) as subscriber:
                for stroke in islice(strokes, ROUND_STROKES // 2):
                    daemon.stdin.write(as_raw_events(stroke, turn))
                daemon.stdin.flush()
                use_app_pages(client, strokes, turn)
                while client.status().counters.strokes < (turn + 1) * ROUND_STROKES:
                    time.sleep(0.05)
                while subscriber.receive(0):
                    pass
            if (drawn := (turn + 1) * ROUND_STROKES) < WARM_UP_STROKES:
                continue
            megabytes.append(memory_mb(daemon, "RssAnon"))
            if (turn + 1) % math.ceil(rounds / 10) == 0 or turn + 1 == rounds:
                yield f"{drawn:,}", *(f"{mb:.1f} MB" for mb in np.percentile(megabytes, (0, 50, 100)))
                megabytes.clear()


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as sketchd does, so for the yardstick too
    match sys.argv[1:]:
        case []:
            print_table("Start", ("Work", "Time"), start_rows())
            print_table(f"Idle for {IDLE_S} s", ("The daemon", "Wake-ups of all its threads"), idle_rows())
        case [count] if count.isdecimal() and int(count) > WARM_UP_STROKES:
            header = "Strokes", "Lowest anonymous memory", "Median", "Highest"
            print_table("A long run", header, memory_rows(int(count)))
        case _:
            sys.exit(f"Give no argument, or a number of strokes over the {WARM_UP_STROKES:,} of the warm-up.")


if __name__ == "__main__":
    main()
