"""ZeroMQ's heartbeats, with which each end of a TCP connection learns that the other has gone.

A machine that loses power closes nothing, and a subscriber never writes, so it would wait for ever.
ZeroMQ's own thread sends and answers the pings, so a busy program is not taken for a dead one.

That thread stops reading while a socket's receive queue is full, and then sees no pings. If it sends pings
itself meanwhile, libzmq 4.3.5 can abort the process. So each socket that pings has an unlimited queue.
"""

import zmq

CLIENT_INTERVAL_MS = 2_000
# The answer to a ping cancels a client's time to live until its next ping, so the daemon pings less often.
DAEMON_INTERVAL_MS = 5_000
SILENCE_MS = 15_000  # longer than a usual stall of Wi-Fi, and shorter than a reboot


def for_client() -> dict[int, int]:
    """Socket options. After a silence the client connects again, and the daemon hangs up."""
    return _pinging(CLIENT_INTERVAL_MS, timeout_ms=SILENCE_MS)


def for_daemon(*, is_publisher: bool) -> dict[int, int]:
    """The daemon hangs up only at a client's own time to live: one that does not answer may just be slow."""
    if is_publisher:
        return _pinging(DAEMON_INTERVAL_MS, timeout_ms=0)
    return {zmq.TCP_KEEPALIVE: 1}  # the queue of requests must have a limit, so the kernel probes instead


def _pinging(interval_ms: int, *, timeout_ms: int) -> dict[int, int]:
    return {
        zmq.HEARTBEAT_IVL: interval_ms,
        zmq.HEARTBEAT_TIMEOUT: timeout_ms,  # how long this end waits; 0 is for ever
        zmq.HEARTBEAT_TTL: SILENCE_MS,  # how long the other end is asked to wait
        zmq.RCVHWM: 0,
    }
