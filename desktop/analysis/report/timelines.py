"""Session timelines as SVG paths. The x axis spans 0 to `WIDTH`, and excludes pauses."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from statistics import fmean
from typing import NamedTuple

from desktop.analysis.report.aggregation import TEACHING_PHASES, Cohort, Row
from desktop.common.progress import Progress
from desktop.export.codebook import EVENTS, LEARNERS, MARKS, SESSIONS
from desktop.export.query import ExportQuery

WIDTH, HEIGHT = 1000, 60
_SHIFT_LABELS = {
    "same_key": "keeps to one key",
    "varied_keys": "varies the keys again",
    "passing": "change in “I don't know”",
}


class Annotation(NamedTuple):
    """A labelled event on a session timeline. `seconds` is its time, and `start` and `end` are the
    x coordinates of the interval that it refers to.
    """

    kind: str
    text: str
    seconds: float
    start: int
    end: int


@dataclass(frozen=True)
class Timeline:
    """The SVG path data of one session."""

    session: Row
    name: str | None
    bars: dict[str, str]
    knowledge: str
    readings: str
    annotations: list[Annotation]


def build_timelines(query: ExportQuery, cohort: Cohort, progress: Progress) -> Iterator[Timeline]:
    """Yield the timeline of each session of `cohort`, ordered by participant number."""
    for index, (_, learner, key) in enumerate(
        sorted(cohort.timeline_keys, key=lambda item: item[0])
    ):
        progress(index / len(cohort.timeline_keys))
        for profile in query.fetch_records(LEARNERS, learner):
            for session in query.fetch_records(SESSIONS, key):
                events, marks = query.fetch_records(EVENTS, key), query.fetch_records(MARKS, key)
                yield _build_timeline(session, profile["name"], events, marks)


def _build_timeline(
    session: Row, name: str | None, events: list[Row], marks: list[Row]
) -> Timeline:
    starts = [0.0, *accumulate(event["seconds"] for event in events)]
    x_positions = [round(WIDTH * start / (starts[-1] or 1)) for start in starts]
    # Show individual camera readings only for studies and demos, because instructors can open the
    # report of a class and must not see a learner's readings.
    shows_readings = session["study"] or session["purpose"] == "demo"
    bars, knowledge, readings = defaultdict[str, str](str), [], ""
    for event, start, end in zip(events, x_positions, x_positions[1:], strict=False):
        line = f"h{max(end - start, 1)}"
        kind = {None: event["action"], 0: "wrong", 1: "right"}[event["correct"]]
        bars[kind] += f"M{start} 0h{max(end - start - 1, 1)}"
        if event["action"] == "test":
            bars["test"] += f"M{start} 0{line}"
        if event["knowledge"] and session["phase"] in TEACHING_PHASES:
            knowledge.append(
                f"{start},{_scale_to_y(fmean(map(float, event['knowledge'].split())))}"
            )
        if event["engagement"] is not None and shows_readings:
            readings += f"M{start} {_scale_to_y(event['engagement'])}{line}"
    annotations = []
    for mark in marks:
        detail = json.loads(mark["detail"] or "{}")
        end = sum(event["sequence"] < mark["sequence"] for event in events)
        since = detail.get("since")
        start = end if since is None else min(sum(event["step"] < since for event in events), end)
        if text := _describe_annotation(mark["mark"], detail):
            annotations.append(
                Annotation(mark["mark"], text, starts[end], x_positions[start], x_positions[end])
            )
    return Timeline(session, name, dict(bars), " ".join(knowledge), readings, annotations)


def _scale_to_y(fraction: float) -> int:
    return round(HEIGHT * (1 - fraction))


def _describe_annotation(kind: str, detail: Row) -> str | None:
    match kind:
        case "shift":
            return f"shift: {_SHIFT_LABELS.get(detail['what'], detail['what'])}"
        case "flags":
            return ", ".join(flag.replace("_", " ") for flag in detail.get("flags", ())) or None
        case "wish":
            return None if detail["source"] == "carried" else "told the tutor"
    return {"resume": "resumed"}.get(kind, kind)
