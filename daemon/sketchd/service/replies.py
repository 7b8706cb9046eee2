"""Replies as JSON. One that may be large is written an item at a time, in slices and within the budget."""

from collections.abc import Callable, Iterator

import msgspec

from sketchd.service.requests import Reply

_ENCODER = msgspec.json.Encoder()
_APPEND = -1


def encode_reply(reply: Reply, claim: Callable[[int], None], between_slices: Callable[[], None]) -> bytearray:
    """A value that is an iterator becomes a list. As Python lists, a full page would take 150 MB."""
    text = bytearray(b'{"ok":true')
    for key, value in reply.items():
        text += f',"{key}":'.encode()
        if isinstance(value, Iterator):
            text += b"["
            for place, item in enumerate(value):
                text += b"," if place else b""
                _ENCODER.encode_into(item, text, _APPEND)
                claim(len(text))
                between_slices()
            text += b"]"
        else:
            _ENCODER.encode_into(value, text, _APPEND)
    text += b"}"
    return text
