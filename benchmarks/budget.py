"""How long other pages wait during the largest requests, and the daemon's peak memory at its limits.

    python benchmarks/budget.py waits [--cpu]
    python benchmarks/budget.py memory

A wait is from sending a stroke to its `page.updated`, and is given against the median of the same strokes
while the daemon has nothing else to do. On a busy machine give `--cpu`, which counts only the daemon's
processor time. Each case of memory has a daemon of its own.
"""

import ctypes
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import count, cycle, islice
from typing import get_args

import msgspec
import numpy as np
import psutil
import zmq
from msgspec.structs import replace

from common import ink, print_table
from hosting import Host, as_raw_events, memory_mb
from sketchd.client import Client, Listener
from sketchd.ink.drawing import Stroke
from sketchd.model.examples import MAX_EXAMPLE_STROKES, MAX_EXAMPLES
from sketchd.model.folder import BUNDLED_MODEL
from sketchd.protocol import (
    MAX_PAGE_POINTS,
    MAX_PAGE_STROKES,
    MAX_PAGES,
    MAX_PEN_PAGE_STROKES,
    MAX_REQUEST_POINTS,
    MAX_REQUEST_STROKES,
    ExportFormat,
    PageStroke,
    RefusedError,
    Snapshot,
)

PATIENCE_S = 600
STROKE_POINTS = MAX_PAGE_POINTS // MAX_PAGE_STROKES
PROBE_STROKES = 40  # on a page, which is then cleared
PEN = "--replay=-", "--raw=16", "--fast"

Clock = Callable[[], float]


def full_page() -> list[PageStroke]:
    """Real flowcharts side by side, at both limits of a page, with numbers of full length."""
    strokes = []
    for place, page in enumerate(cycle(ink("flowcharts/dev"))):
        for stroke in page.strokes:
            steps = np.linspace(0, len(stroke.xy) - 1, STROKE_POINTS)
            xy = np.column_stack([np.interp(steps, range(len(stroke.xy)), axis) for axis in stroke.xy.T])
            xy += 3000 * np.array(divmod(place, 10)) + 1 / 7
            t_ms = 700 * len(strokes) + np.arange(STROKE_POINTS) * 10 / 3
            strokes.append(PageStroke(len(strokes), Stroke(xy, t_ms).points()))
            if len(strokes) == MAX_PAGE_STROKES:
                return strokes
    raise AssertionError


def read_full_page(client: Client) -> Snapshot:
    client.load(Snapshot("", 0, full_page(), []), reread=True)
    return client.snapshot()


def long_stroke(points: int) -> list[list[float]]:
    return [[step / 7, step % 97 / 3, step * 1.1] for step in range(points)]


def write_examples(host: Host, points: int) -> None:
    """As many as can be taught, but one."""
    host.places.taught.mkdir(parents=True, exist_ok=True)
    line = json.dumps({"word": "long", "drawing": [Stroke.from_points(long_stroke(points)).channels()]})
    for number in range(1, MAX_EXAMPLES):
        (host.places.taught / f"{number:04}.ndjson").write_text(line + "\n")


@contextmanager
def dealer(host: Host) -> Iterator[zmq.Socket]:
    with zmq.Context.instance().socket(zmq.DEALER) as socket:
        socket.linger = 0
        socket.connect(host.places.control)
        yield socket


def processor_clock(daemon: subprocess.Popen) -> Clock:
    """It also puts us on the daemon's core, so that the clock cannot run on while we wait for another."""
    core = max(os.sched_getaffinity(0))
    for pid in os.getpid(), daemon.pid:
        for thread in psutil.Process(pid).threads():
            os.sched_setaffinity(thread.id, {core})
    clock_id = ctypes.c_int()
    assert not ctypes.CDLL(None).clock_getcpuclockid(daemon.pid, ctypes.byref(clock_id))
    return partial(time.clock_gettime, clock_id.value)


class Probe:
    """Draws on two small pages, as a client and as a pen in turn."""

    def __init__(self, stack: ExitStack, host: Host, daemon: subprocess.Popen, clock: Clock) -> None:
        self._clock = clock
        self._client = stack.enter_context(Client(host.places.control, page="probe", timeout=PATIENCE_S))
        self._listener = stack.enter_context(Listener(["page.updated"], host.places.publish))
        self._listener.wait_until_live()
        self._pen = daemon.stdin
        self._strokes = next(
            page.strokes for page in ink("flowcharts/dev") if len(page.strokes) >= PROBE_STROKES
        )
        self._turns = count()

    def seconds(self) -> tuple[float, float]:
        turn = next(self._turns)
        stroke = self._strokes[turn % PROBE_STROKES]
        if turn % PROBE_STROKES == 0:
            self._client.clear()
            self._client.request("clear", page="pen:replay")
        points, events = stroke.points(), as_raw_events(stroke, turn)
        return (
            self._time("probe", lambda: self._client.stroke(points)),
            self._time("pen:replay", lambda: (self._pen.write(events), self._pen.flush())),
        )

    def _time(self, page: str, draw: Callable[[], object]) -> float:
        time.sleep(0.005)  # so that the strokes do not fall in step with the slices
        start = self._clock()
        draw()
        while self._listener.receive(PATIENCE_S).page != page:
            pass
        return self._clock() - start


def largest_requests(host: Host, saved: Snapshot) -> Iterator[tuple[str, dict]]:
    """Each is sent to the page that those before it have left."""
    ids = [stroke.id for stroke in saved.strokes]
    some = saved.strokes[:150]  # about as many as fit in a request
    yield "`snapshot`", {"op": "snapshot"}
    for format in get_args(ExportFormat):
        yield f"`export` as {format}", {"op": "export", "format": format}
    longest, dots = long_stroke(MAX_REQUEST_POINTS), [[[0, 0]] * MAX_REQUEST_POINTS] * 8
    yield "`stroke` of 20,000 points", {"op": "stroke", "page": "long", "points": longest}
    yield "`classify` that", {"op": "classify", "ink": [longest]}
    yield "`load` 160,000 points", {"op": "load", "page": "long", "strokes": [{"points": xy} for xy in dots]}
    symbols = [replace(symbol, state="committed") for symbol in saved.symbols[:1500]]  # these need no ink
    yield "`load` 1,500 symbols", {"op": "load", "page": "long", "strokes": [], "symbols": symbols}
    yield "`close` their page", {"op": "close", "page": "long"}
    yield "`configure` with another model", {"op": "configure", "model": "other"}
    write_examples(host, 500)
    yield "`reload`, with 999 new examples", {"op": "reload"}
    yield "`examples`", {"op": "examples", "label": "long"}
    example = [stroke.points for stroke in some[:MAX_EXAMPLE_STROKES]]
    yield "`teach` 32 strokes", {"op": "teach", "label": "many", "ink": example}
    yield "`forget` 999", {"op": "forget", "label": "long"}
    yield "`classify` 150 strokes", {"op": "classify", "ink": [stroke.points for stroke in some]}
    yield "`erase` one", {"op": "erase", "strokes": [ids[len(ids) // 2]]}
    yield "`undo` that", {"op": "undo"}
    yield "`erase` 500 scattered", {"op": "erase", "strokes": ids[:: len(ids) // MAX_REQUEST_STROKES]}
    yield "`undo` that", {"op": "undo"}
    yield "`correct` 500", {"op": "correct", "label": "star", "strokes": ids[:MAX_REQUEST_STROKES]}
    yield "`move` all", {"op": "move", "strokes": ids, "matrix": [1, 0, 0, 1, 5, 5]}
    yield "`undo` that", {"op": "undo"}
    yield "`redo` it", {"op": "redo"}
    yield "`move` every tenth", {"op": "move", "strokes": ids[::10], "matrix": [1, 0, 0, 1, 50, 0]}
    yield "`clear`", {"op": "clear", "undoable": True}
    yield "`undo` that", {"op": "undo"}
    yield "`commit`", {"op": "commit"}
    yield "`load` 150 strokes over it, to be read", {"op": "load", "strokes": some}


def wait_rows(*, by_processor: bool) -> Iterator[tuple[str, ...]]:
    with ExitStack() as stack:
        host = Host(stack)
        shutil.copytree(BUNDLED_MODEL, host.places.models / "other")
        daemon = stack.enter_context(host.daemon(*PEN))
        saved = read_full_page(stack.enter_context(Client(host.places.control, timeout=PATIENCE_S)))
        clock = processor_clock(daemon) if by_processor else time.perf_counter
        probe, socket = Probe(stack, host, daemon, clock), stack.enter_context(dealer(host))
        for name, request in largest_requests(host, saved):
            usual = np.median([probe.seconds() for _ in range(PROBE_STROKES)], axis=0)
            start = clock()
            socket.send(msgspec.json.encode(request))
            waits = [probe.seconds()]
            while not socket.poll(0):
                waits.append(probe.seconds())
            taken = clock() - start
            assert (reply := socket.recv()).startswith(b'{"ok":true'), reply
            waits.append(probe.seconds())  # it may pay for what the request left to be done
            yield name, *(f"{ratio:,.0f}" for ratio in (taken / usual[0], *np.max(waits, axis=0) / usual))
        print(f"\nThe daemon's peak resident memory was {memory_mb(daemon, 'VmHWM'):.0f} MB.")


def stalled_listen(host: Host, daemon: subprocess.Popen, client: Client) -> None:
    """A suspended `listen`, while a page of 35,000 points is loaded 300 times"""
    half = [{"points": long_stroke(17_500)}]
    with host.running("listen") as listen:
        listen.stdout.readline()
        listen.send_signal(signal.SIGSTOP)
        for turn in range(600):
            client.request("load", strokes=half, append=bool(turn % 2))
        listen.kill()


def oversized_requests(host: Host, daemon: subprocess.Popen, client: Client) -> None:
    """Sixteen requests of 60 MB, sent ahead"""
    with dealer(host) as socket:
        body = b" " * 60_000_000
        for _ in range(16):
            socket.send(body, copy=False)
        while socket.poll(5000):
            socket.recv()


def many_clients(host: Host, daemon: subprocess.Popen, client: Client) -> None:
    """A hundred clients that each send five requests of 1 MB ahead"""
    body = msgspec.json.encode({"op": "load", "strokes": [{"points": long_stroke(20_000)}]}).ljust(10**6)
    with ExitStack() as stack:
        sockets = [stack.enter_context(dealer(host)) for _ in range(100)]
        for socket in 5 * sockets:
            socket.send(body, copy=False)
        for socket in 5 * sockets:
            socket.recv()


def long_examples(host: Host, daemon: subprocess.Popen, client: Client) -> None:
    """`examples` for a label with 999 of 2,000 points"""
    write_examples(host, 2000)
    assert len(client.examples("long")) == MAX_EXAMPLES - 1


def full_pages(host: Host, daemon: subprocess.Popen, client: Client) -> None:
    """A full page and a pen's; more until refused; then `snapshot` from three clients, `export` and `move`"""
    saved = read_full_page(client)
    for turn, stroke in enumerate(islice(saved.strokes, MAX_PEN_PAGE_STROKES)):
        daemon.stdin.write(as_raw_events(Stroke.from_points(stroke.points), turn))
    with suppress(RefusedError):
        for number in range(MAX_PAGES):
            with Client(client.endpoint, page=str(number), timeout=PATIENCE_S) as other:
                other.load(saved)

    def save(_: int) -> bytes:
        with dealer(host) as socket:
            socket.send_json({"op": "snapshot"})
            return socket.recv()[:200]

    with ThreadPoolExecutor() as clients:
        assert all(reply.startswith(b'{"ok":true') for reply in clients.map(save, range(3)))
    for format in "svg", "drawio", "excalidraw":
        client.export(format)
    client.request("move", strokes=[stroke.id for stroke in saved.strokes], matrix=[1, 0, 0, 1, 5, 5])


def memory_rows() -> Iterator[tuple[str, str]]:
    for case in stalled_listen, oversized_requests, many_clients, long_examples, full_pages:
        with ExitStack() as stack:
            host = Host(stack)
            daemon = stack.enter_context(host.daemon(*PEN))
            case(host, daemon, stack.enter_context(Client(host.places.control, timeout=PATIENCE_S)))
            yield case.__doc__, f"{memory_mb(daemon, 'VmHWM'):.0f} MB"


def main() -> None:
    match sys.argv[1:]:
        case ["waits"] | ["waits", "--cpu"]:
            header = "Request", "It takes", "A client's longest wait", "A pen's"
            rows = wait_rows(by_processor="--cpu" in sys.argv)
            print_table("On a full page, in times of a usual stroke", header, rows)
        case ["memory"]:
            print_table("Memory", ("Case", "Peak resident memory"), memory_rows())
        case _:
            sys.exit("Give `waits`, `waits --cpu` or `memory`.")


if __name__ == "__main__":
    main()
