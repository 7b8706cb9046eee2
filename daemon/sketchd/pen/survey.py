"""The input nodes of this machine, as sysfs describes them. No node is opened, so no keyboard is."""

import os
import re
import struct
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from sketchd.pen.capabilities import WHY_NOT_A_PEN, Kind, kind_of

SYSFS = Path("/sys/class/input")
NODES = Path("/dev/input")

_WORD_BITS = 8 * struct.calcsize("L")  # the kernel prints bitmaps in the longs of the process that asks
_TYPING_KEYS = range(_WORD_BITS)  # with the letters and digits; as in 70-sketchd.rules
_MATCHED = ("name", "id/vendor", "id/product", "capabilities/key")  # a keyboard may share all but the last


@dataclass(frozen=True, slots=True)
class InputNode:
    path: Path
    name: str
    id: str  # made of what the device says of itself, so twins with no serial number share it
    port: str  # where it is plugged in, which tells twins apart
    kind: Kind
    readable: bool
    udev_match: str = ""  # the conditions with which a udev rule picks out this node
    can_type: bool = False

    @property
    def is_pen(self) -> bool:
        return self.kind == "pen"

    @property
    def can_draw(self) -> bool:
        """Whether it may be opened at all."""
        return self.kind in ("pen", "touch")

    @property
    def why_not(self) -> str | None:
        """Why it is not taken for a pen."""
        return WHY_NOT_A_PEN.get(self.kind)


def survey() -> list[InputNode]:
    """Every event node, in the kernel's order."""
    nodes = []
    for entry in sorted(SYSFS.glob("event*"), key=lambda entry: int(entry.name.removeprefix("event"))):
        with suppress(OSError):  # unplugged while we looked
            nodes.append(_describe(entry))
    return nodes


def _describe(entry: Path) -> InputNode:
    def stored(name: str) -> bytes:
        return (entry / "device" / name).read_bytes()

    def attribute(name: str) -> str:
        return stored(name).decode(errors="replace").strip()

    identity = " ".join(map(attribute, ("name", "id/vendor", "id/product", "uniq")))
    path = NODES / entry.name
    keys = _set_bits(attribute("capabilities/key"))
    return InputNode(
        path=path,
        name=attribute("name"),
        id="-".join(re.findall("[a-z0-9]+", identity.lower())),
        port=attribute("phys"),
        kind=kind_of(keys, _set_bits(attribute("capabilities/abs"))),
        readable=os.access(path, os.R_OK),
        udev_match=", ".join(_udev_condition(name, stored(name)) for name in _MATCHED),
        can_type=not keys.isdisjoint(_TYPING_KEYS),
    )


def _udev_condition(attribute: str, value: bytes) -> str:
    """udev ignores white space at the end of a value, but not at its start."""
    # A name is the device's own text, so it is made harmless: "?" matches any one byte.
    pattern = re.sub(rb"[^A-Za-z0-9 _.:-]", b"?", value.rstrip(b" \t\r\n")).decode()
    return f'ATTRS{{{attribute}}}=="{pattern}"'


def _set_bits(bitmap: str) -> set[int]:
    """Decode hexadecimal words, of which the most significant comes first."""
    bits = sum(int(word, 16) << (place * _WORD_BITS) for place, word in enumerate(reversed(bitmap.split())))
    return {bit for bit in range(bits.bit_length()) if bits >> bit & 1}
