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


@dataclass(frozen=True, slots=True)
class InputNode:
    path: Path
    name: str
    id: str  # made of what the device says of itself, so twins with no serial number share it
    port: str  # where it is plugged in, which tells twins apart
    kind: Kind
    readable: bool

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
    def attribute(name: str) -> str:
        return (entry / "device" / name).read_text(errors="replace").strip()

    identity = " ".join(map(attribute, ("name", "id/vendor", "id/product", "uniq")))
    path = NODES / entry.name
    return InputNode(
        path=path,
        name=attribute("name"),
        id="-".join(re.findall("[a-z0-9]+", identity.lower())),
        port=attribute("phys"),
        kind=kind_of(_set_bits(attribute("capabilities/key")), _set_bits(attribute("capabilities/abs"))),
        readable=os.access(path, os.R_OK),
    )


def _set_bits(bitmap: str) -> set[int]:
    """Decode hexadecimal words, of which the most significant comes first."""
    bits = sum(int(word, 16) << (place * _WORD_BITS) for place, word in enumerate(reversed(bitmap.split())))
    return {bit for bit in range(bits.bit_length()) if bits >> bit & 1}
