"""Presets: which steps make a model, and what training fits for each."""

from dataclasses import dataclass

from sketchd.model.recipe import (
    DirectionMaps,
    Estimator,
    Evidence,
    Grouping,
    Layout,
    PrimitiveHmms,
    Recipe,
    Zernike,
)
from sketchd_export.estimators import FusionSvm, KernelSvm, OddsNetwork
from sketchd_training.learners import HmmLearner, Learner, SymbolLearner, WholenessLearner


@dataclass(frozen=True)
class Preset:
    name: str
    recipe: Recipe
    learners: dict[str, Learner]  # by the name of the step that each fits
    grouping: OddsNetwork


def default_preset() -> Preset:
    views = ("maps-svm", "zernike-svm", "order-svm")
    steps = (
        DirectionMaps("maps", directed_name="travel", cells=8),
        Zernike("zernike", order=12),
        Layout("layout"),
        PrimitiveHmms("hmms"),
        Estimator("maps-svm", ("maps",)),
        Estimator("zernike-svm", ("zernike",)),
        Estimator("order-svm", ("hmms", "travel")),
        Estimator("fusion", views),
        Estimator("wholeness", ("maps", "travel", "layout")),
        Evidence("evidence", (*views, "hmms", "fusion", "wholeness"), winner="fusion"),
    )
    learners: dict[str, Learner] = {
        "hmms": HmmLearner(states=16),
        "maps-svm": SymbolLearner(KernelSvm(landmarks=800)),
        "zernike-svm": SymbolLearner(KernelSvm(standardise=True, landmarks=200, c=1)),
        "order-svm": SymbolLearner(KernelSvm(landmarks=300, c=2)),
        "fusion": SymbolLearner(FusionSvm(), originals_only=True),
        "wholeness": WholenessLearner(OddsNetwork()),
    }
    recipe = Recipe("strokes", steps, "fusion", Grouping("grouping", ("evidence", "layout"), log_bias=1.0))
    return Preset("default", recipe, learners, OddsNetwork(hidden=(64, 32), passes=16))
