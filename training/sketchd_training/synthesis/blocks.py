"""Pieces of writing, and ways to set them beside and under each other."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from sketchd_training.synthesis.curves import Outline, bounds


@dataclass(frozen=True)
class Block:
    """Strokes in writing order, and the box that they take up. The base line is y = 0, and y points down."""

    strokes: Outline
    left: float
    right: float
    top: float
    bottom: float

    @classmethod
    def of(cls, strokes: Outline) -> Self:
        centre, extent = bounds(strokes)
        low, high = centre - extent / 2, centre + extent / 2
        return cls(strokes, low.real, high.real, low.imag, high.imag)

    def __len__(self) -> int:
        return len(self.strokes)

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre(self) -> complex:
        return complex(self.left + self.right, self.top + self.bottom) / 2

    def moved(self, across: float, down: float = 0) -> "Block":
        strokes = [stroke + complex(across, down) for stroke in self.strokes]
        return Block(strokes, self.left + across, self.right + across, self.top + down, self.bottom + down)

    def scaled(self, scale: float) -> "Block":
        strokes = [stroke * scale for stroke in self.strokes]
        return Block(strokes, self.left * scale, self.right * scale, self.top * scale, self.bottom * scale)

    def centred_on(self, point: complex) -> "Block":
        return self.moved((point - self.centre).real, (point - self.centre).imag)

    def after(self, other: "Block", gap: float) -> "Block":
        return self.moved(other.right + gap - self.left)

    def above(self, other: "Block", gap: float) -> "Block":
        return self.moved((other.centre - self.centre).real, other.top - gap - self.bottom)

    def below(self, other: "Block", gap: float) -> "Block":
        return self.moved((other.centre - self.centre).real, other.bottom + gap - self.top)


def together(*blocks: Block) -> Block:
    """Each where it is, written in this order."""
    return Block(
        [stroke for block in blocks for stroke in block.strokes],
        min(block.left for block in blocks),
        max(block.right for block in blocks),
        min(block.top for block in blocks),
        max(block.bottom for block in blocks),
    )


def row(blocks: Iterable[Block], gaps: Iterable[float]) -> Block:
    """Left to right from x = 0, on one base line. Each block has a gap before it, which the first ignores."""
    placed: list[Block] = []
    for block, gap in zip(blocks, gaps, strict=False):
        placed.append(block.after(placed[-1], gap) if placed else block.moved(-block.left))
    return together(*placed)


def column(lines: Iterable[Block], pitch: float) -> Block:
    """Base lines are `pitch` apart, or further where tall lines would run into each other."""
    placed: list[Block] = []
    base = 0.0
    for line in lines:
        if placed:
            base = max(base + pitch, placed[-1].bottom - line.top + pitch - 1.6)
        placed.append(line.moved(0, base))
    return together(*placed)
