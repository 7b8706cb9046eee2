"""A step turns a batch of groups, and the tables made so far, into a table with one row a group."""

from collections.abc import Callable, Container, Iterable, Mapping

import msgspec
import numpy as np

from sketchd.features.arrays import Floats
from sketchd.model.hmm import Hmms

Tables = dict[str, Floats]
Part = Hmms | Callable[[Floats], Floats]  # what training fitted for a step, stored in a file of its own
Parts = Mapping[str, Part]


class NamedStep(msgspec.Struct, frozen=True, forbid_unknown_fields=True, tag_field="step"):
    name: str  # of the table that it makes, and of its part

    @property
    def reads(self) -> tuple[str, ...]:
        return ()

    @property
    def writes(self) -> tuple[str, ...]:
        return (self.name,)


def check_blocks(names: Iterable[str], known: Container[str]) -> None:
    """For structs to call when they are built. msgspec turns the error into one of its own."""
    for name in names:
        if name not in known:
            raise ValueError(f"there is no feature block {name!r}")


def side_by_side(tables: Tables, names: tuple[str, ...]) -> Floats:
    return np.concatenate([tables[name] for name in names], axis=1, dtype=np.float32)


def predict(parts: Parts, name: str, rows: Floats) -> Floats:
    estimator = parts[name]
    assert callable(estimator)
    return estimator(rows)


def hmms_in(parts: Parts, name: str) -> Hmms:
    hmms = parts[name]
    assert isinstance(hmms, Hmms)
    return hmms
