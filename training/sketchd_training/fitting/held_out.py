"""The test that ends training, on examples that were not fitted."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class HeldOut:
    """How each example was labelled by the models of the fold that left it out."""

    by_writer: bool
    folds: int
    writers: list[str | None]
    truths: list[str]
    guesses: list[str]

    def summary(self) -> Iterator[str]:
        mistakes = Counter(pair for pair in zip(self.truths, self.guesses, strict=True) if pair[0] != pair[1])
        unseen = "writers" if self.by_writer else "examples"
        right = 1 - mistakes.total() / len(self.truths)
        tested = f"{unseen} not fitted ({self.folds} folds)"
        yield f"{right:.1%} of {len(self.truths):,} symbols labelled right on {tested}."
        hits: dict[str | None, list[bool]] = {}
        for writer, truth, guess in zip(self.writers, self.truths, self.guesses, strict=True):
            hits.setdefault(writer, []).append(truth == guess)
        if len(hits) > 1:
            ranked = sorted(
                (float(np.mean(theirs)), "unnamed" if writer is None else repr(writer))
                for writer, theirs in hits.items()
            )
            yield "By writer, worst first: " + ", ".join(
                f"{writer} {share:.1%}" for share, writer in ranked[:20]
            )
        if mistakes:
            common = mistakes.most_common(5)
            yield "Most confused: " + ", ".join(
                f"{truth!r} as {guess!r} ({count})" for (truth, guess), count in common
            )
