"""Plots of teacher comparisons and of training progress."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from keenly_common.outputs import write_output
from teacher.core.arrays import FloatArray
from teacher.simulation.comparison import COMPARISON_TEACHERS, NO_CUES_SUFFIX, EpisodeResult
from teacher.simulation.summary import TeacherSummary

SIZE_INCHES = (7.5, 4.2)
COMPARISON_PLOT_NAMES = ("time_to_pass.png", "share_passed.png", "uncertainty.png")
# `COLOURS` maps each teacher id to a colour of the Okabe-Ito palette, which readers with
# colour-vision deficiency can distinguish.
COLOURS = {
    "keenly": "#0072B2",
    "keenly-blind": "#56B4E9",
    "published": "#009E73",
    "heuristic": "#D55E00",
    "flashcards": "#E69F00",
}


def plot_comparison(
    results: dict[str, list[EpisodeResult]],
    summaries: dict[str, TeacherSummary],
    output_directory: Path,
) -> None:
    """Write the plots in COMPARISON_PLOT_NAMES to `output_directory`."""
    time_path, pass_rate_path, uncertainty_path = (
        output_directory / name for name in COMPARISON_PLOT_NAMES
    )
    with _create_plot(time_path, "Time to pass", "mean minutes, with 95% interval") as ax:
        for name, summary in summaries.items():
            mean, low, high = np.divide(summary.seconds, 60)
            errors = [[max(mean - low, 0)], [max(high - mean, 0)]]
            ax.barh(
                COMPARISON_TEACHERS[name].title,
                mean,
                xerr=errors,
                color=_get_colour(name),
                capsize=3,
            )
        ax.invert_yaxis()

    max_seconds = np.percentile(
        [result.seconds for episodes in results.values() for result in episodes], 98
    )
    seconds = np.linspace(0, max_seconds, 300)

    def plot_curves(ax: Axes, curves: dict[str, FloatArray], label: str) -> None:
        for name, curve in curves.items():
            style = "--" if name.endswith(NO_CUES_SUFFIX) else "-"
            ax.plot(
                seconds / 60,
                curve,
                style,
                color=_get_colour(name),
                label=COMPARISON_TEACHERS[name].title,
            )
        ax.set(ylabel=label, ylim=(0, None), xlim=(0, max_seconds / 60))
        if curves:
            ax.legend(frameon=False)

    with _create_plot(pass_rate_path, "Students who have passed", "minutes") as ax:
        passed = {
            name: np.mean(
                [result.passed & (result.seconds <= seconds) for result in episodes], axis=0
            )
            for name, episodes in results.items()
        }
        plot_curves(ax, passed, "share")
    with _create_plot(uncertainty_path, "The teacher's uncertainty", "minutes") as ax:
        bits = {
            name: np.mean(
                [np.interp(seconds, *result.uncertainty.T) for result in episodes], axis=0
            )
            for name, episodes in results.items()
            if len(episodes[0].uncertainty)
        }
        plot_curves(ax, bits, "bits a word, held after passing")


def plot_learning_curve(seconds_per_word: Sequence[float], path: Path) -> None:
    """Plot `seconds_per_word` by training round, with a moving average, to the PNG at `path`."""
    with _create_plot(path, "Learning curve", "round") as ax:
        rounds = np.arange(len(seconds_per_word))
        ax.plot(rounds + 1, seconds_per_word, ".", color=COLOURS["keenly-blind"])
        smoothed = [
            np.mean(seconds_per_word[max(index - 4, 0) : index + 5]) for index in rounds.tolist()
        ]
        ax.plot(rounds + 1, smoothed, color=COLOURS["keenly"])
        ax.set_ylabel("seconds a word in practice")


def _get_colour(name: str) -> str:
    return COLOURS[name.removesuffix(NO_CUES_SUFFIX)]


@contextmanager
def _create_plot(path: Path, title: str, x_label: str) -> Iterator[Axes]:
    figure = Figure(figsize=SIZE_INCHES, layout="constrained")
    axes = figure.add_subplot(title=f"{title} (simulated)", xlabel=x_label)
    axes.spines[["top", "right"]].set_visible(False)
    yield axes
    with write_output(path) as temporary_path:
        figure.savefig(temporary_path, dpi=130, format="png")
