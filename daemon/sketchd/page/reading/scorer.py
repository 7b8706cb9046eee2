"""Fill a lattice with the candidates that a model and its taught examples find."""

from collections.abc import Container, Mapping, Sequence
from functools import lru_cache, partial
from itertools import chain

import numpy as np

from sketchd.features.arrays import Floats, slices
from sketchd.features.context import Context, Proposal
from sketchd.features.group_blocks import PlacedGroups
from sketchd.model.scoring import Model
from sketchd.page.geometry.fitting import Fit
from sketchd.page.reading.acceptance import ARROW, Filter, accept, fit_pieces, supports
from sketchd.page.reading.arrows import ArrowRules
from sketchd.page.reading.caches import Measurements, Scores
from sketchd.page.reading.candidate import Candidate, Members
from sketchd.page.reading.dashed import DASHED_LABEL, DashedLines
from sketchd.page.reading.joints import joined_groups
from sketchd.page.reading.lattice import Lattice
from sketchd.page.reading.matches import Matches
from sketchd.page.reading.proposals import every_run, likely_groups, worth_scoring

_BATCH_UNITS = 32  # so that a large edit needs no more memory than a small one
_REMEMBERED_FITS = 64
_NEW_SYMBOL_PAUSE_MS = 1000  # after this, ink on top of a symbol may well be another one


class Scorer:
    """For one model and one filter. `settings` is stamped on each candidate."""

    def __init__(
        self, model: Model, wanted: Filter, context: Context, measurements: Measurements, settings: int
    ) -> None:
        self._model, self._wanted, self._context, self.settings = model, wanted, context, settings
        self._proposals: dict[int, list[Proposal]] = {}  # the last batch's, which the next stroke needs again
        self._shapes = Scores(measurements, model.shapes)
        self._fit = lru_cache(_REMEMBERED_FITS)(
            lambda units, label: fit_pieces(measurements.pieces(units), label)
        )
        has_arrows = ARROW in model.manifest.recipe.outlined
        self._arrows = ArrowRules(context, model.labels, wanted, self._fit) if has_arrows else None
        self._dashes = DashedLines(context, wanted)
        self._matches = Matches(model, context, measurements)
        self.longest = max(model.manifest.max_units, self._matches.longest)  # units in a candidate

    def forget(self) -> None:
        """Call when units leave the sheet, whose numbers will be used again, or come between others."""
        self._proposals = {}
        self._dashes.forget()
        self._shapes.clear()
        self._fit.cache_clear()
        self._matches.scores.clear()

    def outline_of(self, candidate: Candidate) -> Fit | None:
        """The fit by which it was accepted, if it needed one."""
        is_fitted = candidate.basis == "model" and candidate.label in self._model.manifest.recipe.outlined
        return self._fit(candidate.units, candidate.label) if is_fitted else None

    def rescore(
        self,
        ends: Sequence[int],
        lattice: Lattice,
        chosen: Mapping[int, Candidate],
        withheld: Container[int] = (),
    ) -> None:
        """Replace the candidates that end at these units, which are in order."""
        for batch in slices(len(ends), _BATCH_UNITS):
            known = self._proposals
            self._proposals = {
                last: known[last] if last in known else self._propose(last, chosen) for last in ends[batch]
            }
            lattice.drop_ending_at(ends[batch])
            proposals = list(chain.from_iterable(self._proposals.values()))
            if networks := self._model.manifest.recipe.context:
                proposals = worth_scoring(self._context, proposals, networks.least_role)
            confidences = self._add_model_candidates(proposals, lattice, chosen) if proposals else np.zeros(0)
            if DASHED_LABEL in self._model.manifest.recipe.outlined:
                for line in self._dashes.find(ends[batch], lattice):
                    lattice.add(line._replace(settings=self.settings), reaches_far=True)
            if self._model.taught:
                judged = {each.units: confidences[index] for index, each in enumerate(proposals)}
                for match in self._matches.find(ends[batch], judged, self._wanted, lattice, withheld):
                    lattice.add(match._replace(settings=self.settings))

    def _propose(self, last: int, chosen: Mapping[int, Candidate]) -> list[Proposal]:
        manifest = self._model.manifest
        if not manifest.recipe.context:
            return every_run(self._context.sheet, last, manifest.max_units)
        likely = likely_groups(self._context, last, manifest.max_units, chosen)
        joined = joined_groups(self._context, last, manifest.max_units, chosen) if self._arrows else ()
        return likely + [each for each in joined if all(each.units != other.units for other in likely)]

    def _add_model_candidates(
        self, proposals: Sequence[Proposal], lattice: Lattice, chosen: Mapping[int, Candidate]
    ) -> Floats:
        """Returns the model's confidence in each label, for each proposal."""
        placed, labels = PlacedGroups(self._context, proposals), self._model.labels
        judgement = self._model.judge(self._shapes.of([each.units for each in proposals]), placed)
        accepted = accept(
            judgement,
            labels,
            placed.diagonal,
            self._wanted,
            lambda row, x: supports(self._model, x, partial(self._fit, proposals[row].units)),
        )
        for row, label, log_gain, confidence in accepted:
            units, _, early = proposals[row]
            if len(units) > 1 and self._can_hold(label, units, lattice):
                log_gain += self._carried_gain(units[:early], lattice) if early else 0
                log_gain += self._gain_of_parts(units[early:], confidence.max(), lattice)
            lattice.add(Candidate(units, log_gain, label, labels, confidence, "model", self.settings))
        for arrow in self._arrows.completed(proposals, judgement, lattice, chosen) if self._arrows else ():
            lattice.add(arrow._replace(settings=self.settings))
        return judgement.confidence

    def _can_hold(self, label: str, units: Members, lattice: Lattice) -> bool:
        """Whether what its units are read as so far may be parts of the symbol."""
        return not (self._arrows and label == ARROW) or self._arrows.can_hold(
            units, lattice.best_reading(units)
        )

    def _carried_gain(self, early: Members, lattice: Lattice) -> float:
        """A shaft is read as a line before its late arrowhead exists.

        So the arrow is given what the line had gained, or the line would always win.
        """
        if not (gained := lattice.best_gain(early)):
            return 0
        return max(gained - self._model.manifest.recipe.validity.even_gain(self._context, np.array(early)), 0)

    def _gain_of_parts(self, run: Members, confidence: float, lattice: Lattice) -> float:
        """A bent arrow is also a line and a straight arrow, and two likely symbols outweigh one.

        So the whole takes over a share of what its parts gain, in full once it is as likely as not.
        """
        if not (share := self._model.manifest.recipe.validity.whole_weight):
            return 0
        down_ms, up_ms = self._context.sheet.times_ms[list(run)].T
        if (down_ms[1:] - up_ms[:-1] > _NEW_SYMBOL_PAUSE_MS).any():
            return 0
        return share * min(2 * confidence, 1) * lattice.best_gain(run)
