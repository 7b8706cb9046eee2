"""A group of units that could be read as a symbol."""

from typing import Literal, NamedTuple

from sketchd.features.arrays import Floats

Members = tuple[int, ...]  # the units of a group, in the order of drawing
Key = tuple[Members, str]
Basis = Literal["model", "example"]


class Candidate(NamedTuple):
    units: Members
    log_gain: float  # from reading its units so, over leaving them unassigned
    label: str
    labels: tuple[str, ...]
    confidence: Floats  # for each of `labels`, and negative for those that are ruled out
    basis: Basis = "model"
    settings: int = 0  # how often the model or the filter had changed when it was scored

    @property
    def key(self) -> Key:
        """What makes it the same symbol as before."""
        return self.units, self.label
