"""From the pause that ends a gesture to a command's first output, through a real daemon and `sketchd act`.

    python benchmarks/act.py

The yardstick is the least that a client can do: hear the commit, and run the same command at once. The two
take turns, since a machine's speed drifts.
"""

import subprocess
import time
from contextlib import ExitStack

import numpy as np

from common import print_table
from hosting import Host
from sketchd.client import Client, Listener
from sketchd.service.demo_recording import SHAPES, trace

GESTURES = 200
ACTIONS = 'pages = ["act"]\nmin_confidence = 0\ncooldown_ms = 0\n[commands]\nstar = ["echo"]'


def draw_and_pause(client: Client) -> float:
    """Returns when the pause began."""
    for corners in SHAPES["star"]:
        client.stroke(trace(corners).tolist())
    time.sleep(0.02)  # as in a real pause, all are idle by now
    start = time.perf_counter()
    client.flush()
    return start


def main() -> None:
    with ExitStack() as stack:
        host = Host(stack)
        stack.enter_context(host.daemon("--device=none"))
        (path := host.places.config.with_name("actions.toml")).write_text(ACTIONS)
        endpoints = f"--publish={host.places.publish}", f"--control={host.places.control}"
        act = stack.enter_context(host.running("act", str(path), *endpoints))
        acted, bare = (
            stack.enter_context(Client(host.places.control, page=page)) for page in ("act", "bare")
        )
        bare.configure(mode="gesture")
        while acted.configure().mode != "gesture":
            time.sleep(0.1)
        listener = stack.enter_context(Listener(["symbol.committed"], host.places.publish))
        listener.wait_until_live()
        seconds = np.empty((GESTURES, 2))
        for turn in seconds:
            start = draw_and_pause(acted)
            act.stdout.readline()
            turn[0] = time.perf_counter() - start
            start = draw_and_pause(bare)
            next(message for message in listener if message.page == "bare")
            subprocess.run(["echo"], stdout=subprocess.PIPE, check=True)
            turn[1] = time.perf_counter() - start
    rows = [
        (name, f"{ours * 1000:.1f}", f"{least * 1000:.1f}", f"{ours / least:.2f}")
        for name, (ours, least) in zip(
            ("median", "p95"), np.percentile(seconds, (50, 95), axis=0), strict=True
        )
    ]
    print_table("From a pause to a command", ("", "`act`, ms", "a bare listener, ms", "ratio"), rows)


if __name__ == "__main__":
    main()
