"""Aggregation of the selected sessions into per-learner sums, in a single pass."""

from bisect import bisect_right
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from math import inf
from typing import Any

from desktop.analysis.prediction_metrics import PREDICTION_BIN_COUNT, AnswerCounts, RegressionSums
from desktop.analysis.report.configurations import ConfigurationTracker
from desktop.analysis.report.titles import Titles
from desktop.common.progress import Progress
from desktop.export.codebook import EVENTS, SESSIONS
from desktop.export.query import ExportQuery, RecordKey

Row = dict[str, Any]

# The teacher's predictions are analysed only in `TEACHING_PHASES`. In a pretest or a delayed test,
# the teacher has no state for the learner, so its predictions are uninformative.
TEACHING_PHASES = ("lesson", "review")
MAX_QUESTIONS_PER_WORD = 10
# `GAP_BIN_DAYS` holds the lower edges of the bins for the number of days since a word was last
# seen.
GAP_BIN_DAYS = (1, 2, 4, 8, 15, 31)
# `TEACHING_BIN_MINUTES` holds the lower edges of the bins for the minutes spent on a lesson.
TEACHING_BIN_MINUTES = (0, 1, 2, 3, 5, 8, 12, 20)
READING_BIN_COUNT = 5
# A report section has at most `MAX_TIMELINES` (3000) session timelines, because browsers render
# larger pages too slowly.
MAX_TIMELINES = 3000
_MAX_EXPOSURES = 3


@dataclass
class Attempt:
    """A learner's time on one lesson, summed over sessions until the first pass."""

    seconds: float = 0.0
    passed: bool = False
    ended: datetime | None = None
    # `limit` is the study's time limit in seconds, or infinity for a lesson outside a study.
    limit: float = inf
    reached_limit: bool = False
    scores: dict[str, float] = field(default_factory=dict)
    delay_days: float | None = None


def _create_bin_counts() -> defaultdict[int, AnswerCounts]:
    return defaultdict(AnswerCounts)


@dataclass
class LearnerAggregate:
    """One learner's attempts, answer counts and camera use within a cohort."""

    arm: str
    camera: str | None
    attempts: defaultdict[str, Attempt] = field(default_factory=lambda: defaultdict(Attempt))
    by_question: defaultdict[int, AnswerCounts] = field(default_factory=_create_bin_counts)
    by_minute: defaultdict[int, AnswerCounts] = field(default_factory=_create_bin_counts)
    by_gap: defaultdict[int, AnswerCounts] = field(default_factory=_create_bin_counts)
    by_reading: defaultdict[int, AnswerCounts] = field(default_factory=_create_bin_counts)
    by_exposure: defaultdict[int, RegressionSums] = field(
        default_factory=lambda: defaultdict(RegressionSums)
    )
    step_count: int = 0
    camera_step_count: int = 0
    coverage_sum: float = 0.0


@dataclass
class Cohort:
    """The aggregated sessions of one `study` on one `course`. `study` is None for sessions that are
    not part of a study.
    """

    study: str | None
    course: str
    configurations: ConfigurationTracker
    learners: list[LearnerAggregate] = field(default_factory=list)
    predictions: defaultdict[int, AnswerCounts] = field(default_factory=_create_bin_counts)
    session_count: int = 0
    # `timeline_keys` holds (participant number, learner key, session key) for each session that the
    # report draws as a timeline.
    timeline_keys: list[tuple[int, RecordKey, RecordKey]] = field(default_factory=list)
    distinct_values: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    # `anomaly_counts` counts the sessions that cause each report warning: "cut", "repeated" and
    # "backwards".
    anomaly_counts: Counter[str] = field(default_factory=Counter)
    # `latest_sessions` maps each lesson id to the start time and id of its latest session.
    latest_sessions: dict[str, tuple[str, str]] = field(default_factory=dict)
    titles: Titles = field(default_factory=Titles)


def aggregate_sessions(query: ExportQuery, progress: Progress) -> list[Cohort]:
    """Aggregate the sessions in `query` into one `Cohort` per study and course. Cohorts that belong
    to a study are sorted first.
    """
    cohorts: dict[tuple[str | None, str], Cohort] = {}
    for learner, sessions in query.iterate_learners(progress):
        aggregators: dict[tuple[str | None, str], _LearnerAggregator] = {}
        for key in sessions:
            for session in query.fetch_records(SESSIONS, key):
                cohort_key = (session["study"], session["course"])
                if cohort_key not in aggregators:
                    cohort = cohorts.setdefault(
                        cohort_key, Cohort(*cohort_key, ConfigurationTracker(query))
                    )
                    earlier_lessons = query.fetch_earlier_lessons(learner, *cohort_key)
                    aggregators[cohort_key] = _LearnerAggregator(cohort, session, earlier_lessons)
                aggregators[cohort_key].add_session(session, query.fetch_records(EVENTS, key))
                latest, lesson = cohorts[cohort_key].latest_sessions, session["lesson"] or ""
                latest[lesson] = max(latest.get(lesson, ("", "")), (session["started"], key.id))
                if len(timeline_keys := cohorts[cohort_key].timeline_keys) < MAX_TIMELINES:
                    timeline_keys.append((int(session["participant"] or 0), learner, key))
    for cohort in cohorts.values():
        cohort.titles = Titles.from_sessions(query, cohort.latest_sessions)
        if cohort.study:
            cohort.distinct_values["course"] = {
                course for study, course in cohorts if study == cohort.study
            }
    return sorted(cohorts.values(), key=lambda item: (not item.study, item.study, item.course))


def _get_end_time(session: Row, events: list[Row]) -> datetime:
    if not events:
        return datetime.fromisoformat(session["started"])
    return datetime.fromisoformat(events[-1]["time"]) + timedelta(seconds=events[-1]["seconds"])


class _LearnerAggregator:
    """Adds one learner's sessions to a cohort, in chronological order."""

    def __init__(self, cohort: Cohort, first_session: Row, earlier_lessons: set[str]) -> None:
        self._cohort, self._earlier_lessons = cohort, earlier_lessons
        self._learner = LearnerAggregate(
            first_session["arm"] or first_session["teacher"], first_session["camera_assigned"]
        )
        cohort.learners.append(self._learner)
        self._question_counts, self._exposure_counts = Counter[str](), Counter[str]()
        self._seconds: defaultdict[str, float] = defaultdict(float)
        self._last_seen: dict[str, date] = {}

    def add_session(self, session: Row, events: list[Row]) -> None:
        """Add `session`, a row of the sessions table, and its `events` to the cohort."""
        cohort = self._cohort
        cohort.session_count += 1
        for column in ("model_version", "app_version", "purpose"):
            if session[column]:
                cohort.distinct_values[column].add(session[column])
        cohort.configurations.add_session(session, self._learner.arm)
        if session["phase"] != "review":
            self._add_attempt(session, events)
        readings: dict[str, float | None] = {}
        for event in events:
            self._add_camera_use(event)
            word = event["word"]
            if event["action"] == "teach":
                self._exposure_counts[word] += 1
                readings[word] = event["engagement"]
            elif event["correct"] is not None:
                self._add_answer(session, event, readings.pop(word, None))
            if session["phase"] == "lesson":
                self._seconds[session["lesson"]] += event["seconds"]
            if word:
                self._last_seen[word] = date.fromisoformat(session["day"])

    def _add_attempt(self, session: Row, events: list[Row]) -> None:
        phase, score = session["phase"], session["score"]
        if phase == "lesson" and session["lesson"] in self._earlier_lessons:
            self._cohort.anomaly_counts["cut"] += 1
            return
        attempt = self._learner.attempts[session["lesson"]]
        if phase == "lesson" and (attempt.passed or attempt.reached_limit):
            self._cohort.anomaly_counts["repeated"] += bool(session["study"])
        elif phase == "lesson":
            self._cohort.anomaly_counts["backwards"] += (
                "delayed" in attempt.scores and not attempt.ended
            )
            attempt.seconds += session["total_seconds"]
            attempt.passed = session["outcome"] == "passed"
            attempt.limit = session["time_limit"] if session["study"] else inf
            attempt.reached_limit = bool(session["study"]) and session["outcome"] == "time_up"
            attempt.ended = _get_end_time(session, events)
            if score is not None:
                attempt.scores[phase] = score
        elif score is not None and phase not in attempt.scores:
            attempt.scores[phase] = score
            if phase == "delayed" and attempt.ended:
                delay = datetime.fromisoformat(session["started"]) - attempt.ended
                # Timestamps are rounded, so a test taken immediately after the lesson can have a
                # negative `delay` of up to 1 second.
                if delay < -timedelta(seconds=1):
                    self._cohort.anomaly_counts["backwards"] += 1
                else:
                    attempt.delay_days = max(delay / timedelta(days=1), 0.0)

    def _add_camera_use(self, event: Row) -> None:
        learner = self._learner
        if event["phase"] == "lesson":
            learner.step_count += 1
            if event["coverage"] is not None:
                learner.camera_step_count += 1
                learner.coverage_sum += event["coverage"]

    def _add_answer(self, session: Row, event: Row, reading: float | None) -> None:
        learner, word, correct = self._learner, event["word"], event["correct"]
        if session["phase"] == "lesson":
            minute = self._seconds[session["lesson"]] / 60
            learner.by_minute[bisect_right(TEACHING_BIN_MINUTES, minute) - 1].add_answer(correct)
            self._question_counts[word] += 1
            if self._question_counts[word] <= MAX_QUESTIONS_PER_WORD:
                learner.by_question[self._question_counts[word]].add_answer(correct)
        if event["p_correct"] is not None and session["phase"] in TEACHING_PHASES:
            bin_index = min(
                int(event["p_correct"] * PREDICTION_BIN_COUNT), PREDICTION_BIN_COUNT - 1
            )
            self._cohort.predictions[bin_index].add_answer(correct)
        if self._exposure_counts[word] or session["phase"] == "review":
            today = date.fromisoformat(session["day"])
            if (days := (today - self._last_seen.get(word, today)).days) > 0:
                learner.by_gap[bisect_right(GAP_BIN_DAYS, days) - 1].add_answer(correct)
        if reading is not None:
            learner.by_reading[
                min(int(reading * READING_BIN_COUNT), READING_BIN_COUNT - 1)
            ].add_answer(correct)
            learner.by_exposure[min(self._exposure_counts[word], _MAX_EXPOSURES)].add_pair(
                reading, correct
            )
