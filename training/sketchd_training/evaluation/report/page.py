"""Fill in the report's template, which escapes all that it is given."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from sketchd_training.evaluation.classes import count_ungrouped_strokes
from sketchd_training.evaluation.comparison import Absent, Mark
from sketchd_training.evaluation.confidence import calibration, calibration_error, trades
from sketchd_training.evaluation.figures import MEANINGS
from sketchd_training.evaluation.report.advice import count_stray_symbols, find_needs
from sketchd_training.evaluation.report.matrix import confusion_matrix
from sketchd_training.evaluation.report.mistakes import worst_mislabelled, worst_pages, worst_rejected
from sketchd_training.evaluation.report.pictures import Picture
from sketchd_training.evaluation.report.plots import calibration_plot, trade_plot
from sketchd_training.evaluation.results import Evaluation

_PLOTTED_THRESHOLDS = [percent / 100 for percent in range(101)]
_LISTED_THRESHOLDS = (0, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99)


def render_report(evaluation: Evaluation, subject: str) -> str:
    """`subject` says what was scored on what."""
    return (
        _environment()
        .get_template("report.html")
        .render(
            subject=subject,
            evaluation=evaluation,
            meanings=MEANINGS,
            needs=find_needs(evaluation),
            stray_symbols=count_stray_symbols(evaluation),
            ungrouped=count_ungrouped_strokes(evaluation.comparisons),
            matrix=confusion_matrix(evaluation),
            confidence=_confidence_section(evaluation),
            mislabelled=worst_mislabelled(evaluation.comparisons),
            rejected=worst_rejected(evaluation.comparisons),
            pages=worst_pages(evaluation.comparisons),
        )
    )


def _confidence_section(evaluation: Evaluation) -> dict[str, object] | None:
    """None if the model gave no answer at all."""
    if not (bands := calibration(evaluation.outcomes)):
        return None
    return {
        "calibration_plot": calibration_plot(bands),
        "calibration_error": calibration_error(bands),
        "trade_plot": trade_plot(trades(evaluation.outcomes, _PLOTTED_THRESHOLDS)),
        "trades": trades(evaluation.outcomes, _LISTED_THRESHOLDS),
    }


def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("sketchd_training.evaluation.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["Picture"] = Picture
    environment.filters["percent"] = lambda share: "\N{EN DASH}" if share is None else f"{share:.1%}"
    environment.filters["number"] = "{:,}".format
    environment.tests["absent"] = lambda value: isinstance(value, Absent)
    environment.tests["mark"] = lambda value: isinstance(value, Mark)
    return environment
