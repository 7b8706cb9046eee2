"""How each end of a TCP connection learns that the other has gone.

A machine that loses power closes nothing, and a subscriber never writes, so it would wait for ever. So it
sends ZeroMQ's pings, which time out at both ends. ZeroMQ's own thread sends and answers them, so a busy
program is not taken for a dead one.

libzmq 4.3.5 can abort a process that sends or receives pings while its receive queue is full. So pings pass
only between sockets whose queues have no limit. That rules out the request socket, and pings from the daemon
to subscribers that did not ask for them. Those connections have the kernel's keepalive probes instead.
"""

import zmq

INTERVAL_MS = 2_000
SILENCE_MS = 15_000  # longer than a usual stall of Wi-Fi, and shorter than a reboot

# The same 15 s: five of silence, and then five probes two seconds apart.
_KEEPALIVE: dict[int, int] = {
    zmq.TCP_KEEPALIVE: 1,
    zmq.TCP_KEEPALIVE_IDLE: 5,
    zmq.TCP_KEEPALIVE_INTVL: 2,
    zmq.TCP_KEEPALIVE_CNT: 5,
}


def options_for(socket: zmq.Socket[bytes]) -> dict[int, int]:
    """To be set before it binds or connects over TCP."""
    if socket.type == zmq.SUB:
        return {
            zmq.HEARTBEAT_IVL: INTERVAL_MS,
            zmq.HEARTBEAT_TIMEOUT: SILENCE_MS,  # after which it connects again
            zmq.HEARTBEAT_TTL: SILENCE_MS,  # after which the daemon hangs up
            zmq.RCVHWM: 0,
        }
    return _KEEPALIVE | {zmq.RCVHWM: 0} if socket.type == zmq.XPUB else _KEEPALIVE
