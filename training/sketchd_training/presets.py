"""Presets: which steps make a model, and what training fits for each."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from inspect import signature
from typing import Any

from msgspec.structs import replace

from sketchd.errors import TrainingError
from sketchd.features.pieces import UnitKind
from sketchd.model.context import Affinities, ContextNetworks, Roles, Writing
from sketchd.model.fusion import Coupling, Estimator, Evidence, Mean, Product
from sketchd.model.recipe import Recipe, Step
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
from sketchd_export.estimators.base import Scorer
from sketchd_export.estimators.calibration import DecisionTable, FusionSvm, PlattScaling, Softmax
from sketchd_export.estimators.network import OddsNetwork
from sketchd_export.estimators.svms import KernelSvm, NoveltySvm, PairwiseSvm
from sketchd_training.examples.everyday import EverydayShapes
from sketchd_training.fitting.learners import (
    CalibrationLearner,
    Learner,
    PrimitiveHmmLearner,
    StrokeHmmLearner,
    SymbolLearner,
    WholenessLearner,
)
from sketchd_training.synthesis.shapes import OUTLINES

DEFAULT_VIEWS = ("maps-svm", "zernike-svm", "order-svm")
SINGLE_METHODS = ("hmm", "hmm-svm", "zernike")
FUSION_RULES = ("mean", "dempster-shafer", "naive-bayes", "one-against-all", "one-against-one")

_Plan = list[tuple[Step, Learner | None]]
_FOR_USERS = EverydayShapes(per_label=150, doodles=300, page_strokes=80_000)
_CONTEXT = ContextNetworks(
    Affinities("affinities", ("unit", "place", "partner", "pair", "units-between")),
    Roles("roles", ("traits", "neighbours", "writing")),
    Writing("writing"),
    least_role=0.03,
)
_LEARNED_GROUPING = Grouping(
    ("evidence", "layout"),
    "grouping",
    ("proposal", "cohesion", "roles", "pauses", "places", "writing", "writing-beside"),
    log_bias=2.0,
    alone_log_bias=2.0,
    unit_weight=0.35,
    role_weight=0.4,
    sharpness=1.0,
)
# These were set by `benchmarks/notes.py` and the flowcharts' figures: docs/model-card.md has the commands.
_WARY_GROUPING = replace(
    _LEARNED_GROUPING, log_bias=0.5, alone_log_bias=1.0, unit_weight=0.5, whole_weight=0.6, writing_weight=1.0
)


@dataclass(frozen=True)
class Preset:
    name: str
    recipe: Recipe
    learners: dict[str, Learner]  # by the name of the step that each fits
    shapes: EverydayShapes | None = None  # synthetic ink that is added to the examples


def default(states: int = 16, order: int = 12, views: Sequence[str] = DEFAULT_VIEWS) -> Preset:
    """An SVM for each view, a fusion SVM over them, and networks that reject wrong groupings."""
    plan = _fused_views(states, order, views, KernelSvm(landmarks=800), ("maps",))
    return _preset("default", "strokes", plan, "fusion", _LEARNED_GROUPING)


def with_shapes(shapes: EverydayShapes = _FOR_USERS, states: int = 16, order: int = 12) -> Preset:
    """The bundled model's recipe. It sees shapes at any angle, and is made to be left on over handwriting."""
    maps_svm = KernelSvm(dimensions=128, landmarks=1200)
    plan = _fused_views(states, order, DEFAULT_VIEWS, maps_svm, ("maps", "aligned", "turning"))
    preset = _preset("default", "strokes", plan, "fusion", _WARY_GROUPING)
    recipe = replace(preset.recipe, outlined=tuple(sorted(OUTLINES)))
    return Preset(preset.name, recipe, preset.learners, shapes)


def _fused_views(
    states: int, order: int, views: Sequence[str], maps_svm: Scorer, maps: Sequence[str]
) -> _Plan:
    return [
        (DirectionMaps("maps", directed_name="travel", cells=8), None),
        (AlignedMaps("aligned", cells=8), None),
        (Turning("turning"), None),
        (Zernike("moments", order), None),
        (Layout("layout"), None),
        (PrimitiveHmms("hmms"), PrimitiveHmmLearner(states)),
        (StrokeHmms("stroke-hmms"), StrokeHmmLearner()),
        _classifier("maps-svm", maps_svm, *maps),
        _classifier("zernike-svm", KernelSvm(standardise=True, landmarks=200, c=1), "moments"),
        _classifier("order-svm", KernelSvm(landmarks=300, c=2), "hmms", "travel"),
        _classifier("stroke-svm", KernelSvm(landmarks=200, c=2), "stroke-hmms"),
        _calibration("fusion", FusionSvm(), *views),
        (Estimator("wholeness", (*maps, "travel", "layout")), WholenessLearner(OddsNetwork())),
        (Evidence("evidence", (*views, "fusion", "wholeness"), winner="fusion"), None),
    ]


def arandjelovic_sezgin(
    states: int = 16,
    order: int = 12,
    fusion: str = "dempster-shafer",
    nu: float = 0.01,
    end_observation: bool = True,
    also: Sequence[str] = (),
) -> Preset:
    """Arandjelović and Sezgin (2011). Methods in `also` are kept as tables, for comparing in one fit."""
    if fusion not in (*FUSION_RULES, *SINGLE_METHODS):
        raise TrainingError(
            f"there is no fusion {fusion!r}; choose from {', '.join(FUSION_RULES + SINGLE_METHODS)}"
        )
    plan: _Plan = [
        (Zernike("moments", order), None),
        (PrimitiveHmms("hmms"), PrimitiveHmmLearner(states, end_observation)),
        _calibration("hmm", Softmax(), "hmms"),
        *_one_against_one("hmm-svm", PairwiseSvm(), "hmms"),
        *_one_against_one("zernike", PairwiseSvm(kernel="linear"), "moments"),
        (Mean("mean", ("hmm-svm", "zernike")), None),
        (Product("dempster-shafer", ("hmm-svm", "zernike")), None),
        _calibration("given-hmm-svm", DecisionTable(), "hmm-svm"),
        _calibration("given-zernike", DecisionTable(), "zernike"),
        (Product("naive-bayes", ("given-hmm-svm", "given-zernike")), None),
        _classifier("one-against-all-margins", KernelSvm(standardise=True), "hmms", "moments"),
        _calibration("one-against-all", Softmax(), "one-against-all-margins"),
        *_one_against_one("one-against-one", PairwiseSvm(gamma=0.5), "hmms", "moments"),
        _calibration("novelty", NoveltySvm(nu=nu), "hmms", "moments"),
    ]
    return _preset("arandjelovic-sezgin", "primitives", plan, fusion, OneClass(("novelty",)), also)


def jiang_sun(states: int | None = None) -> Preset:
    """Jiang and Sun (2005). They do not segment pages, so that is learned as in the default preset."""
    plan: _Plan = [
        (Layout("layout"), None),
        (StrokeHmms("stroke-hmms"), StrokeHmmLearner(states)),
        _calibration("ranking", Softmax(), "stroke-hmms"),
        (Evidence("evidence", ("stroke-hmms", "ranking"), winner="ranking"), None),
    ]
    return _preset("jiang-sun", "strokes", plan, "ranking", _LEARNED_GROUPING)


PRESETS: dict[str, Callable[..., Preset]] = {
    "default": default,
    "arandjelovic-sezgin": arandjelovic_sezgin,
    "jiang-sun": jiang_sun,
}


def choose_preset(name: str, adds_shapes: bool = False, **options: Any) -> Preset:
    if name not in PRESETS:
        raise TrainingError(f"there is no preset {name!r}; choose from {', '.join(PRESETS)}")
    if adds_shapes and name != "default":
        raise TrainingError(f"--with-shapes does not apply to the {name} preset")
    make: Callable[..., Preset] = with_shapes if adds_shapes else PRESETS[name]
    for option in options:
        if option not in signature(make).parameters:
            raise TrainingError(f"--{option.replace('_', '-')} does not apply to the {name} preset")
    return make(**options)


def _classifier(name: str, estimator: Scorer, *inputs: str) -> tuple[Step, Learner]:
    return Estimator(name, inputs), SymbolLearner(estimator)


def _calibration(name: str, estimator: Scorer, *inputs: str) -> tuple[Step, Learner]:
    return Estimator(name, inputs), CalibrationLearner(estimator)


def _one_against_one(name: str, svm: PairwiseSvm, *inputs: str) -> _Plan:
    """Class probabilities as LIBSVM makes them, but calibrated on writers that the SVMs did not fit."""
    return [
        _classifier(f"{name}-margins", svm, *inputs),
        _calibration(f"{name}-pairs", PlattScaling(), f"{name}-margins"),
        (Coupling(name, (f"{name}-pairs",)), None),
    ]


def _preset(
    name: str,
    units: UnitKind,
    plan: _Plan,
    probabilities: str,
    validity: Grouping | OneClass,
    also: Sequence[str] = (),
) -> Preset:
    """Of the plan, only the steps that the result depends on."""
    needed = {probabilities, *validity.inputs, *also}
    kept: _Plan = []
    for step, learner in reversed(plan):
        if needed.intersection(step.writes):
            needed.update(step.reads)
            kept.insert(0, (step, learner))
    context = _CONTEXT if isinstance(validity, Grouping) else None
    recipe = Recipe(units, tuple(step for step, _ in kept), probabilities, validity, context)
    return Preset(name, recipe, {step.name: learner for step, learner in kept if learner})
