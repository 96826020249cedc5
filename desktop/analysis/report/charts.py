"""Renders the report's charts as SVG data URLs. Legends are left to the HTML page, so that the
browser can render arm names in any writing system.
"""

import base64
import io
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from desktop.analysis.prediction_metrics import CalibrationMetrics
from desktop.analysis.report.comparisons import LessonComparison
from desktop.analysis.report.report_data import CurvesByArm

# The Okabe-Ito palette, which is distinguishable with common colour vision deficiencies.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#333333")
_TEXT_COLOUR, _GRID_COLOUR = "#4a5163", "#e3e6ee"


def assign_colours(arms: Sequence[str]) -> dict[str, str]:
    """Map each name in `arms` to a hex colour."""
    return {arm: _COLOURS[index % len(_COLOURS)] for index, arm in enumerate(arms)}


def plot_pass_curves(comparison: LessonComparison, colours: Mapping[str, str]) -> str:
    """Plot the fraction of learners who have passed against teaching time for each study arm in
    `comparison`, and return an SVG data URL.
    """
    axes = _create_axes("Minutes of teaching", "Have passed")
    for arm in comparison.arms:
        curve, colour = arm.curve, colours[arm.name]
        minutes = np.r_[0, curve.times / 60]
        passed, low, high = (np.r_[0, 1 - s] for s in (curve.remaining, curve.high, curve.low))
        axes.step(minutes, passed, where="post", color=colour, linewidth=2)
        axes.fill_between(minutes, low, high, step="post", color=colour, alpha=0.13, linewidth=0)
        is_censored = np.isin(curve.times, curve.seconds[~curve.passed])
        axes.plot(
            minutes[1:][is_censored],
            passed[1:][is_censored],
            "|",
            color=colour,
            markersize=11,
            mew=2,
        )
    axes.set_xlim(left=0)
    return _render_data_url(axes)


def plot_accuracy(
    curves: CurvesByArm, colours: Mapping[str, str], x_label: str, bin_labels: Sequence[str] = ()
) -> str:
    """Plot the accuracy `curves` by arm. `bin_labels`, if given, label the x ticks."""
    axes = _create_axes(x_label, "Right answers")
    for index, (arm, points) in enumerate(curves.items()):
        # Offset each arm horizontally, so that the intervals do not overlap.
        x = np.array([point.bin_index for point in points]) + 0.07 * (index - (len(curves) - 1) / 2)
        value, low, high = np.array([point.accuracy for point in points], dtype=float).T
        axes.plot(x, value, "o-", color=colours[arm], linewidth=2, markersize=5)
        axes.vlines(x, low, high, color=colours[arm], alpha=0.5)
    if bin_labels:
        axes.set_xticks(range(len(bin_labels)), bin_labels)
        axes.set_xlim(-0.5, len(bin_labels) - 0.5)
    else:
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    return _render_data_url(axes)


def plot_calibration(metrics: CalibrationMetrics) -> str:
    """Plot accuracy against predicted probability for the bins of `metrics`."""
    axes = _create_axes("Predicted chance of a right answer", "Right answers")
    predicted, accuracy, answer_counts = np.array(metrics.bins).T
    axes.plot([0, 1], [0, 1], color=_TEXT_COLOUR, linestyle=":", linewidth=1)
    axes.scatter(
        predicted,
        accuracy,
        14 + 260 * answer_counts / answer_counts.max(),
        _TEXT_COLOUR,
        alpha=0.7,
        lw=0,
    )
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    return _render_data_url(axes)


def _create_axes(x_label: str, y_label: str) -> Axes:
    axes = Figure(figsize=(5.6, 3.3)).add_axes((0.125, 0.15, 0.855, 0.82))
    axes.set_xlabel(x_label, color=_TEXT_COLOUR)
    axes.set_ylabel(y_label, color=_TEXT_COLOUR)
    axes.set_ylim(-0.04, 1.05)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.tick_params(colors=_TEXT_COLOUR, length=0, pad=5)
    axes.grid(axis="y", color=_GRID_COLOUR)
    axes.set_axisbelow(True)
    axes.spines[:].set_visible(False)
    return axes


def _render_data_url(axes: Axes) -> str:
    figure, image = axes.get_figure(root=True), io.BytesIO()
    assert figure is not None
    with rc_context({"svg.hashsalt": "keenly", "svg.fonttype": "none"}):
        empty_metadata = dict.fromkeys(("Date", "Creator", "Format", "Type"))
        figure.savefig(image, format="svg", metadata=empty_metadata, transparent=True)
    return f"data:image/svg+xml;base64,{base64.b64encode(image.getvalue()).decode()}"
