"""Draws a video's engagement and states over time."""

import math
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from matplotlib.figure import Figure

from perception.readings import Sample, State

# The Okabe-Ito palette, which is safe for colour blindness.
STATE_COLORS = {
    State.ON_SCREEN: "#009e73",
    State.LOOKING_AWAY: "#e69f00",
    State.EYES_CLOSED: "#0072b2",
    State.ABSENT: "#d55e00",
    State.UNKNOWN: "#999999",
}


def draw_timeline(samples: Sequence[Sample], title: str, path: Path) -> None:
    """Plot evenly spaced `samples` to `path`, with gaps where engagement is None."""
    figure = Figure(figsize=(10, 4.2), layout="constrained")
    engagement_axes, state_axes = figure.subplots(2, sharex=True, height_ratios=[3, 2])
    times = [sample.time for sample in samples]
    step = times[1] - times[0] if len(times) > 1 else 0.1
    scores = [math.nan if sample.engagement is None else sample.engagement for sample in samples]
    engagement_axes.step(times, scores, where="post", color="#222222")
    engagement_axes.set(ylabel="engagement", ylim=(-0.03, 1.03), xlim=(0, times[-1] + step))
    engagement_axes.set_title(title, loc="left", parse_math=False)

    runs = [list(run) for _, run in groupby(samples, key=lambda sample: sample.state)]
    for row_index, (state, color) in enumerate(STATE_COLORS.items()):
        bars = [(run[0].time, len(run) * step) for run in runs if run[0].state is state]
        state_axes.broken_barh(bars, (row_index - 0.4, 0.8), color=color)
    state_axes.set_yticks(
        range(len(STATE_COLORS)), [state.replace("_", " ") for state in STATE_COLORS]
    )
    state_axes.set(xlabel="seconds", ylim=(len(STATE_COLORS) - 0.5, -0.5))
    for axes in (engagement_axes, state_axes):
        axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=130)
