"""What an edit does to a page's symbols."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sketchd.page.geometry.fitting import Fit
from sketchd.protocol import Symbol


class Change(NamedTuple):
    """A symbol with the same ink and label as before keeps its id, and is neither withdrawn nor found."""

    withdrawn: Sequence[int] = ()
    found: Sequence[Symbol] = ()
    rejudged: Sequence[Symbol] = ()  # those whose confidence has moved, with later ink around them
    fits: Mapping[int, Fit | None] = {}  # by id, the outlines that the reading has already fitted
