"""The plots, as data URIs. They hold numbers only: a label would be open to Matplotlib's own markup."""

from base64 import b64encode
from collections.abc import Sequence
from io import BytesIO

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from sketchd_training.evaluation.confidence import Band, Trade

_RIGHT, _WRONG, _GUIDE = "#1f66b3", "#c2410c", "#999999"


def calibration_plot(bands: Sequence[Band]) -> str:
    figure, axes = _unit_square("Confidence", "Answers that are right")
    axes.plot([0, 1], [0, 1], "--", color=_GUIDE, linewidth=1)
    axes.plot([band.confidence for band in bands], [band.share_right for band in bands], "o-", color=_RIGHT)
    for band in bands:
        place = band.confidence, band.share_right
        axes.annotate(f"{band.answers:,}", place, (0, 7), textcoords="offset points", ha="center", size=8)
    return _data_uri(figure)


def trade_plot(trades: Sequence[Trade]) -> str:
    """The first of `trades` keeps every answer."""
    figure, axes = _unit_square("Least confidence accepted", "Answers kept")
    thresholds = [trade.min_confidence for trade in trades]
    for name, colour, style, counts in (
        ("right answers", _RIGHT, "-", [trade.right for trade in trades]),
        ("wrong answers", _WRONG, "--", [trade.wrong for trade in trades]),
    ):
        if counts[0]:
            shares = [count / counts[0] for count in counts]
            axes.plot(thresholds, shares, style, color=colour, label=f"{name} ({counts[0]:,})")
    axes.legend(frameon=False)
    return _data_uri(figure)


def _unit_square(x_label: str, y_label: str) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(5.4, 3.8), layout="constrained")
    axes = figure.add_subplot(xlabel=x_label, ylabel=y_label, xlim=(-0.02, 1.04), ylim=(-0.03, 1.08))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="#eeeeee")
    return figure, axes


def _data_uri(figure: Figure) -> str:
    svg = BytesIO()
    with rc_context({"svg.hashsalt": "sketchd"}):  # with no date either, the same ink gives the same page
        figure.savefig(svg, format="svg", metadata={"Date": None})
    return "data:image/svg+xml;base64," + b64encode(svg.getvalue()).decode()
