"""A small typed client: `Client` makes requests, `Listener` hears some topics and `Subscriber` follows pages.

    with Subscriber() as subscriber, Client() as client:
        client.stroke([[0, 0], [40, 1], [80, 0]])
        for message in subscriber:
            if isinstance(message.event, PageSymbol):
                print(message.topic, message.event.label)

Like the ZeroMQ sockets inside them, none may be shared between threads. Timeouts are in seconds.
"""

from sketchd.client.connection import CurveKeys, NoPermissionError, UnreachableError
from sketchd.client.listener import NUMBERED_TOPICS, Listener
from sketchd.client.page_copy import PageCopy
from sketchd.client.requests import Client
from sketchd.client.subscriber import Subscriber
from sketchd.protocol import RefusedError

__all__ = [
    "NUMBERED_TOPICS",
    "Client",
    "CurveKeys",
    "Listener",
    "NoPermissionError",
    "PageCopy",
    "RefusedError",
    "Subscriber",
    "UnreachableError",
]
