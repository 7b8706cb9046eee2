from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Transcript:
    """What a block of handwriting says."""

    text: str  # with a newline between its lines
    confidence: float  # the chance that all of it is right, case and spaces aside
