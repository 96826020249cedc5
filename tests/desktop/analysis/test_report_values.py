"""The report's intervals, tests and wording, and its warnings about mixed settings."""

import re
from itertools import combinations

import numpy as np
import pytest
from scipy import stats

from desktop.analysis.intervals import Interval, apply_holm_correction
from desktop.analysis.prediction_metrics import ReadingEffect
from desktop.analysis.report.aggregation import Attempt
from desktop.analysis.report.comparisons import compare_arms
from desktop.analysis.report.formatting import format_duration, format_p_value
from desktop.analysis.report.page import write_report
from desktop.export.query import ExportFilter
from desktop.storage.repositories.sessions import save_document
from tests.desktop.analysis.test_report import analyse_section
from tests.support.machines import SNAPSHOT, START, WORDS


def create_attempts(seconds, scores, limit=200):
    return [
        Attempt(time, time <= limit, START, limit, scores={"delayed": score})
        for time, score in zip(seconds, scores, strict=True)
    ]


def test_contrasts_match_scipy():
    rng = np.random.default_rng(0)
    sizes = {"a": 5, "b": 7, "c": 12}
    seconds = {arm: rng.normal(100, size, size) + size for arm, size in sizes.items()}
    scores = {arm: rng.normal(size / 20, size / 200, size) for arm, size in sizes.items()}
    comparison = compare_arms(
        "", {arm: create_attempts(seconds[arm], scores[arm]) for arm in sizes}
    )
    pairs = list(combinations(sizes, 2))
    for contrasts, samples in (
        (comparison.contrasts, seconds),
        (comparison.delayed_contrasts, scores),
    ):
        for contrast, (first, second) in zip(contrasts, pairs, strict=True):
            expected = stats.ttest_ind(samples[second], samples[first], equal_var=False)
            assert contrast.difference[1:] == pytest.approx(expected.confidence_interval())
    welch = [stats.ttest_ind(scores[a], scores[b], equal_var=False).pvalue for a, b in pairs]
    log_rank = [stats.logrank(seconds[a], seconds[b]).pvalue for a, b in pairs]
    assert [item.p_value for item in comparison.delayed_contrasts] == pytest.approx(
        apply_holm_correction(welch), rel=1e-9
    )
    assert [item.p_value for item in comparison.contrasts] == pytest.approx(
        apply_holm_correction(log_rank), rel=1e-9
    )


def test_intervals_stay_within_valid_range():
    rng = np.random.default_rng(0)
    for _ in range(60):
        arms = {
            arm: create_attempts(rng.choice([5, 190, 250], size), rng.choice([0, 0.1, 1], size))
            for arm, size in zip("ab", rng.integers(1, 7, 2), strict=True)
        }
        comparison = compare_arms("", arms)
        ranges = [
            *((arm.mean, 0, comparison.horizon) for arm in comparison.arms),
            *((arm.median, 0, 200) for arm in comparison.arms if arm.median),
            *(
                (item.difference, -comparison.horizon, comparison.horizon)
                for item in comparison.contrasts
            ),
            *((item.difference, -1, 1) for item in comparison.delayed_contrasts),
            *((item.phases["delayed"][0], 0, 1) for item in comparison.scores),
        ]
        for (value, low, high), minimum, maximum in ranges:
            ordered = [item for item in (minimum, low, value, high, maximum) if item is not None]
            assert ordered == sorted(ordered)
    effect = ReadingEffect(5, 50, Interval(2, -4, 30), 0.5)
    assert effect.change_per_tenth == pytest.approx((0.2, -0.4, 1))


def test_zero_variance_sample_has_no_interval():
    (arm,) = (comparison := compare_arms("", {"a": create_attempts([250] * 5, [1] * 5)})).arms
    assert arm.mean == Interval(200) and comparison.scores[0].phases["delayed"][0] == Interval(1)


def test_formatting_preserves_magnitude_and_significance():
    durations = [format_duration(seconds / 86_400) for seconds in (20, 1200, 9000, 604_800)]
    assert durations == ["20 seconds", "20.0 minutes", "2.5 hours", "7.0 days"]
    p_values = [format_p_value(p) for p in (0.0004, 0.0497, 0.0503)]
    assert p_values == ["p < 0.001", "p < 0.05", "p = 0.050"]


def test_verdicts_include_lesson_test_and_correction(here, tmp_path):
    with here.store.open_transaction():
        for number in range(15):
            learner, study = here.create_learner(), {"study": "S", "arm": "abc"[number % 3]}
            here.log_lesson(learner, 60 + number, **study)
            here.advance_clock(minutes=20 + number // 3)
            here.log_test(here.begin_session(learner, kind="delayed", **study), number % 4)
    write_report(here.store, tmp_path / "report.html", ExportFilter())
    html = (tmp_path / "report.html").read_text(encoding="utf-8")
    verdicts = re.findall(r'<p class="verdict.*?</p>', html, re.DOTALL)
    assert len(verdicts) == 6
    for verdict, test in zip(verdicts, ["log-rank"] * 3 + ["Welch"] * 3, strict=True):
        assert "lesson <bdi>pets</bdi>" in verdict and test in verdict
        assert "Holm's correction for 3 comparisons" in verdict and "pools" not in verdict
    assert "<b>22.0 minutes</b>" in html and "shortest 20.0 minutes" in html


@pytest.mark.parametrize(
    ("column", "label"),
    [
        ("model", "fitted models"),
        ("policy", "policies"),
        ("snapshot", "sets of words or pictures for the lesson pets"),
        ("engagement_model", "engagement models"),
        ("app_version", "versions of Keenly"),
        ("goal", "forms of the test"),
    ],
)
def test_differing_setting_produces_warning(here, column, label):
    document = save_document(here.store, SNAPSHOT | {"pictures": SNAPSHOT["pictures"][::-1]}, WORDS)
    for number in range(1, 5):
        study = {"study": "S", "arm": "ab"[number % 2], "participant": str(number)}
        changes = {column: "spell" if column == "goal" else document} if number == 4 else {}
        here.log_lesson(here.create_learner(), reading=0.5, **study, **changes)
        assert analyse_section(here).has_mixed_settings == (number == 4)
    (warning,) = analyse_section(here).warnings
    assert re.fullmatch(
        rf"These results pool 2 different {label}: .+ \(1 in a, 2 in b\); .+ \(1 in a: no. 4\)\.",
        warning,
    )


def test_unused_setting_produces_no_warning(here):
    study, model = {"study": "S", "arm": "a"}, save_document(here.store, {"rate": 2})
    retitled = save_document(here.store, SNAPSHOT | {"course_titles": {"en": "New"}}, WORDS)
    here.log_lesson(learner := here.create_learner(), engagement_model="one", reading=0.5, **study)
    here.log_test(here.begin_session(learner, kind="delayed", model=model, **study))
    here.log_lesson(here.create_learner(), engagement_model="two", snapshot=retitled, **study)
    assert not analyse_section(here).warnings


def test_study_with_two_courses_produces_warning(here, tmp_path):
    for course in ("list-1", "list-2"):
        here.log_lesson(here.create_learner(), study="S", arm="a", course=course)
    sections = write_report(here.store, tmp_path / "report.html", ExportFilter()).sections
    assert ["2 different courses" in section.warnings[0] for section in sections] == [True] * 2


def test_session_after_time_limit_is_excluded_from_attempt(here):
    learner, study = here.create_learner(), {"study": "S", "arm": "a"}
    here.log_lesson(learner, 900, "time_up", **study)
    here.log_lesson(learner, 60, **study)
    here.log_test(here.begin_session(learner, kind="delayed", **study))
    (comparison,) = (section := analyse_section(here)).comparisons
    assert (
        comparison.late_pass_count == 0 and comparison.scores[0].phases["lesson"][0].value == 0.25
    )
    assert "one participant number" in section.warnings[0]
