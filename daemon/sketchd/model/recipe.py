"""A model's recipe: the named steps that score a group, and the rule that accepts it.

The recipe is stored with the model, so a model keeps working when the presets that made it change.
"""

import msgspec

from sketchd.features.pieces import UnitKind
from sketchd.model.context import ContextNetworks
from sketchd.model.fusion import Coupling, Estimator, Evidence, Mean, Product
from sketchd.model.validity import Grouping, OneClass
from sketchd.model.views import (
    AlignedMaps,
    DirectionMaps,
    Layout,
    PrimitiveHmms,
    StrokeHmms,
    Turning,
    Zernike,
)

View = Zernike | DirectionMaps | AlignedMaps | Turning | Layout | PrimitiveHmms | StrokeHmms
Step = View | Estimator | Mean | Product | Coupling | Evidence


class Recipe(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    units: UnitKind
    steps: tuple[Step, ...]
    probabilities: str  # the table that holds P(label | the group is a symbol)
    validity: Grouping | OneClass
    context: ContextNetworks | None = None  # without them, every run of units is proposed
    outlined: tuple[str, ...] = ()  # labels that are given only to ink which supports their geometry
