"""The data that the report's templates render."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from desktop.analysis.intervals import MIN_GROUP_SIZE, Interval, estimate_mean_proportion
from desktop.analysis.prediction_metrics import (
    AnswerCounts,
    CalibrationMetrics,
    ReadingEffect,
    compute_calibration,
    estimate_reading_effect,
)
from desktop.analysis.report.aggregation import Cohort, LearnerAggregate
from desktop.analysis.report.comparisons import LessonComparison, compare_arms
from desktop.analysis.report.titles import Titles


class CurvePoint(NamedTuple):
    """The mean accuracy in one bin of a curve."""

    bin_index: int
    accuracy: Interval
    learner_count: int


class CameraUse(NamedTuple):
    """The camera mode assigned to one study arm, and its learners' actual camera use."""

    assigned: str
    learner_count: int
    user_count: int
    step_fraction: float
    coverage: float | None


CurvesByArm = dict[str, list[CurvePoint]]


@dataclass(frozen=True)
class Section:
    """The report's results for one `study` on one `course`. `study` is None for sessions that are
    not part of a study.
    """

    study: str | None
    course: str
    titles: Titles
    arms: list[str]
    learner_count: int
    session_count: int
    versions: dict[str, list[str]]
    warnings: list[str]
    has_mixed_settings: bool
    comparisons: list[LessonComparison]
    learning: CurvesByArm
    by_minute: CurvesByArm
    forgetting: CurvesByArm
    calibration: CalibrationMetrics | None
    camera: dict[str, CameraUse]
    by_reading: CurvesByArm
    reading_effect: ReadingEffect | None


@dataclass(frozen=True)
class ReportData:
    """All sections of a report."""

    sections: list[Section]

    @property
    def comparisons(self) -> list[LessonComparison]:
        return [comparison for section in self.sections for comparison in section.comparisons]

    def get_course_title(self, section: Section) -> str:
        """Return the course title of `section`, with the id if another course has that title."""
        title = section.titles.course
        course_ids = {other.course for other in self.sections if other.titles.course == title}
        if not title:
            return section.course
        return f"{title} ({section.course})" if len(course_ids) > 1 else title

    @property
    def session_count(self) -> int:
        return sum(section.session_count for section in self.sections)


def analyse_cohort(cohort: Cohort) -> Section:
    """Compute the report section for `cohort`."""
    arms = defaultdict(list)
    for learner in sorted(cohort.learners, key=lambda learner: learner.arm):
        arms[learner.arm].append(learner)
    lessons = sorted({lesson for learner in cohort.learners for lesson in learner.attempts})
    include_camera = bool(cohort.study) or len(cohort.learners) >= MIN_GROUP_SIZE
    differences = list(
        cohort.configurations.describe_differences(cohort.titles, include_camera=include_camera)
    )
    return Section(
        study=cohort.study,
        course=cohort.course,
        titles=cohort.titles,
        arms=list(arms),
        learner_count=len(cohort.learners),
        session_count=cohort.session_count,
        versions={
            name: sorted(cohort.distinct_values[name]) for name in ("app_version", "model_version")
        },
        warnings=[*differences, *_iterate_warnings(cohort)],
        has_mixed_settings=bool(differences),
        comparisons=[
            _compare_lesson(lesson, cohort.titles.get_lesson_title(lesson), arms)
            for lesson in lessons
        ],
        learning=_compute_curves(arms, lambda learner: learner.by_question, drop_sparse_bins=True),
        by_minute=_compute_curves(arms, lambda learner: learner.by_minute, drop_sparse_bins=True),
        forgetting=_compute_curves(arms, lambda learner: learner.by_gap),
        calibration=compute_calibration(cohort.predictions),
        camera={name: _summarize_camera_use(learners) for name, learners in arms.items()},
        by_reading=_compute_curves(arms, lambda learner: learner.by_reading),
        reading_effect=estimate_reading_effect(learner.by_exposure for learner in cohort.learners),
    )


def _compare_lesson(
    lesson: str, title: str, arms: Mapping[str, Sequence[LearnerAggregate]]
) -> LessonComparison:
    attempts = {
        name: [learner.attempts[lesson] for learner in learners if lesson in learner.attempts]
        for name, learners in arms.items()
    }
    return compare_arms(title, attempts)


def _compute_curves(
    arms: Mapping[str, Sequence[LearnerAggregate]],
    get_counts: Callable[[LearnerAggregate], Mapping[int, AnswerCounts]],
    drop_sparse_bins: bool = False,
) -> CurvesByArm:
    """Return the mean accuracy in each bin of `get_counts` for each of `arms`. If
    `drop_sparse_bins` is true, omit a bin with fewer learners than both `MIN_GROUP_SIZE` and half
    of the arm.
    """
    curves = {}
    for name, learners in arms.items():
        accuracies = defaultdict(list)
        for learner in learners:
            for bin_index, counts in get_counts(learner).items():
                accuracies[bin_index].append(counts.accuracy)
        min_count = min(MIN_GROUP_SIZE, (len(learners) + 1) // 2) if drop_sparse_bins else 1
        points = [
            CurvePoint(bin_index, mean, len(values))
            for bin_index, values in sorted(accuracies.items())
            if len(values) >= min_count and (mean := estimate_mean_proportion(values))
        ]
        if points:
            curves[name] = points
    return curves


def _summarize_camera_use(learners: Sequence[LearnerAggregate]) -> CameraUse:
    users = [learner for learner in learners if learner.camera_step_count]
    return CameraUse(
        assigned=", ".join(sorted({learner.camera or "own choice" for learner in learners})),
        learner_count=len(learners),
        user_count=len(users),
        step_fraction=fmean(
            learner.camera_step_count / max(learner.step_count, 1) for learner in learners
        ),
        coverage=fmean(user.coverage_sum / user.camera_step_count for user in users)
        if users
        else None,
    )


def _iterate_warnings(cohort: Cohort) -> Iterator[str]:
    if purposes := sorted(cohort.distinct_values["purpose"] - {"learning"}):
        simulated = " A demo's students are simulated." * ("demo" in purposes)
        yield f"This includes {' and '.join(purposes)} sittings.{simulated}"
    if (course_count := len(cohort.distinct_values["course"])) > 1:
        yield (
            f"The machines ran this study on {course_count} different courses, "
            "and each has a section of its own."
        )
    if count := cohort.anomaly_counts["repeated"]:
        yield (
            f"Lessons taken again after a pass or the time limit, and not timed: {count}. "
            "Were two people given one participant number?"
        )
    if count := cohort.anomaly_counts["backwards"]:
        yield (
            f"Delayed tests dated before their lesson: {count}. Their scores count, "
            "but the wait is unknown. Was a machine's clock wrong?"
        )
    if count := cohort.anomaly_counts["cut"]:
        yield f"Sittings not timed, since their lesson began before the first day: {count}."
