"""The one entry for scoring ink, shared by the daemon, the command line and training.

Scoring has two steps. `shapes` is costly but depends only on a group's own ink, so callers cache it.
`judge` is cheap, adds the group's context, and is run again when that changes.
"""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from sketchd.features.arrays import Floats
from sketchd.features.group_blocks import PlacedGroups
from sketchd.features.groups import Groups
from sketchd.ink.drawing import NO_SYMBOL, TEXT
from sketchd.model import likeness as fitted
from sketchd.model.manifest import Manifest
from sketchd.model.step import Parts, Tables, side_by_side
from sketchd.model.taught import Taught
from sketchd.model.validity import Grouping, Judgement
from sketchd.protocol import MAX_LABEL_CHARACTERS


@dataclass(frozen=True, eq=False)
class Model:
    manifest: Manifest
    parts: Parts
    taught: Taught = field(default_factory=Taught)

    @property
    def labels(self) -> tuple[str, ...]:
        """Those that it was trained on and that have a shape."""
        return self.manifest.labels

    @cached_property
    def answers(self) -> tuple[str, ...]:
        """`labels`, and then the taught ones, which may include NO_SYMBOL."""
        return tuple(dict.fromkeys(self.labels + self.taught.labels))

    @cached_property
    def all_labels(self) -> tuple[str, ...]:
        """All that a symbol may have."""
        labels = dict.fromkeys(self.labels + self.manifest.shapeless + self.taught.labels)
        return tuple(label for label in labels if label != NO_SYMBOL)

    @property
    def id(self) -> str:
        return self.manifest.checksum[:12]

    def teaching_complaint(self, label: str) -> str | None:
        """Why this label cannot be taught, if it cannot."""
        if not label.strip() or len(label) > MAX_LABEL_CHARACTERS:
            return f"a label has 1 to {MAX_LABEL_CHARACTERS} characters, not all of them blank"
        if label in (TEXT, *self.manifest.shapeless):
            return f"{label!r} has no one shape, so examples cannot teach it"
        return None

    @property
    def has_confidence_in_context(self) -> bool:
        """If not, a symbol's confidence rests on its own ink, and need not follow later ink."""
        rule = self.manifest.recipe.validity
        return isinstance(rule, Grouping) and rule.sharpness is not None

    def tables(self, groups: Groups) -> Tables:
        """What every step of the recipe makes of the groups."""
        tables: Tables = {}
        for step in self.manifest.recipe.steps:
            step.run(groups, tables, self.parts)
        return tables

    def shapes(self, groups: Groups) -> Floats:
        """One row a group: the probability of each label, then the evidence that `judge` needs."""
        recipe = self.manifest.recipe
        kept = recipe.probabilities, *recipe.validity.inputs
        return groups.in_batches(lambda batch: side_by_side(self.tables(batch), kept))

    def judge(self, shapes: Floats, placed: PlacedGroups | None = None) -> Judgement:
        """Weigh groups where they are `placed` on a page, or alone."""
        probabilities, evidence = shapes[:, : len(self.labels)], shapes[:, len(self.labels) :]
        return self.manifest.recipe.validity.judge(probabilities, evidence, placed, self.parts)

    def judge_matches(self, likeness: Floats, confidence: Floats, *, for_gestures: bool = False) -> Judgement:
        """Weigh groups by their `likeness` to the taught labels, given the model's own `confidence`.

        There is a column for each of `answers`. Only a taught label gains, by its likeness. It must be
        closer for a gesture, and as close as that to displace a label of which the model is sure.
        """
        odds = np.exp(likeness, dtype=np.float32)
        log_gain = np.full((len(odds), len(self.answers)), -np.inf)
        strictness = 1 if for_gestures else confidence.max(axis=1, keepdims=True)
        log_gain[:, self._taught_columns] = (
            likeness - strictness * fitted.manifest().decision.least_for_gesture
        )
        # The model's labels share what the taught ones leave.
        blended = np.zeros(log_gain.shape, np.float32)
        blended[:, : len(self.labels)] = confidence
        blended[:, self._taught_columns] += odds
        return Judgement(log_gain, blended / (1 + odds.sum(axis=1, keepdims=True)))

    @cached_property
    def _taught_columns(self) -> list[int]:
        column = {label: index for index, label in enumerate(self.answers)}
        return [column[label] for label in self.taught.labels]
