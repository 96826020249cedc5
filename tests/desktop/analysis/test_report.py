import re
from datetime import date

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

from desktop.analysis.intervals import apply_holm_correction
from desktop.analysis.prediction_metrics import (
    AnswerCounts,
    compute_calibration,
    estimate_reading_effect,
)
from desktop.analysis.report import page
from desktop.analysis.report.aggregation import Attempt, LearnerAggregate, aggregate_sessions
from desktop.analysis.report.comparisons import compare_arms
from desktop.analysis.report.report_data import analyse_cohort
from desktop.analysis.survival import KaplanMeierCurve, compute_log_rank_p_value
from desktop.common.progress import ignore_progress
from desktop.export.query import ExportFilter, ExportQuery
from desktop.storage.repositories.sessions import save_document
from tests.support.machines import SNAPSHOT, START, WORDS

# `DRUG` and `PLACEBO` are the weeks in remission in the two arms of Freireich et al. (1963). A
# negative value marks a censored observation.
DRUG = [6, 6, 6, -6, 7, -9, 10, -10, -11, 13, 16, -17, -19, -20, 22, 23, -25, -32, -32, -34, -35]
PLACEBO = [1, 1, 2, 2, 3, 4, 4, 5, 5, 8, 8, 8, 8, 11, 11, 12, 12, 15, 17, 22, 23]


def split_censored_times(times):
    return [abs(time) for time in times], [time > 0 for time in times]


def create_attempts(times, limit):
    return [Attempt(min(time, limit), time <= limit, START) for time in times]


def analyse_section(machine, **selection):
    (cohort,) = aggregate_sessions(
        ExportQuery(machine.store, ExportFilter(**selection)), ignore_progress
    )
    return analyse_cohort(cohort)


@pytest.fixture
def render_report(here, tmp_path):
    def render_html(**selection):
        page.write_report(here.store, tmp_path / "report.html", ExportFilter(**selection))
        return (tmp_path / "report.html").read_text(encoding="utf-8")

    return render_html


def test_survival_estimates_match_freireich_data():
    drug, placebo = (
        KaplanMeierCurve(*split_censored_times(DRUG)),
        KaplanMeierCurve(*split_censored_times(PLACEBO)),
    )
    assert (drug.median, placebo.median) == ((23, 13, None), (8, 4, 11))
    assert drug.estimate_restricted_mean(35).value == pytest.approx(23.29, abs=0.01)
    assert compute_log_rank_p_value(
        *split_censored_times(DRUG), *split_censored_times(PLACEBO)
    ) == pytest.approx(stats.chi2.sf(16.79, 1), 0.01)


def test_uncensored_mean_interval_equals_t_interval():
    expected = stats.ttest_1samp(PLACEBO, 0).confidence_interval()
    assert KaplanMeierCurve(*split_censored_times(PLACEBO)).estimate_restricted_mean(
        99
    ).interval == pytest.approx((np.mean(PLACEBO), *expected))


def test_false_positive_rate_and_interval_coverage_are_nominal():
    rng, result, covered_count, runs = np.random.default_rng(0), 0, 0, 120
    # `truth` is E[min(T, 150)] for an exponentially distributed time T with a mean of 100.
    truth = 100 * (1 - np.exp(-1.5))
    for _ in range(runs):
        comparison = compare_arms(
            "", {arm: create_attempts(rng.exponential(100, 25), 150) for arm in "ab"}
        )
        result += comparison.contrasts[0].is_significant
        covered_count += comparison.arms[0].mean.low <= truth <= comparison.arms[0].mean.high
    assert result / runs <= 0.09 and covered_count / runs >= 0.9


def test_censored_learners_increase_restricted_mean():
    quick_few = create_attempts([50] * 3 + [999] * 12, 200)
    comparison = compare_arms("", {"all": create_attempts(range(100, 115), 200), "few": quick_few})
    assert comparison.arms[1].median is None and comparison.arms[1].mean.value == pytest.approx(170)
    assert comparison.contrasts[0].is_significant and comparison.contrasts[0].difference.low > 0


def test_pass_after_time_limit_is_censored():
    ends = [(100, True), (201, False), (202, False), (230, True)]
    comparison = compare_arms("", {"a": [Attempt(*end, START, limit=200) for end in ends]})
    assert (
        comparison.arms[0].curve.remaining[-1],
        comparison.horizon,
        comparison.late_pass_count,
    ) == (0.75, 200, 1)


@pytest.mark.parametrize("times", [[999] * 6, [60] * 6, [60], [0]])
def test_degenerate_arms_have_no_significant_difference(times):
    (contrast,) = compare_arms("", {arm: create_attempts(times, 200) for arm in "ab"}).contrasts
    assert not contrast.is_significant and contrast.difference.value == 0


def test_holm_correction_adjusts_p_values():
    assert apply_holm_correction([0.04, 0.01, 0.03]) == pytest.approx([0.06, 0.03, 0.06])


def test_prediction_metrics_match_scikit_learn():
    rng, tallies = np.random.default_rng(0), {}
    probability = rng.uniform(0.05, 0.95, 2000)
    outcomes = rng.random(2000) < probability**2
    for value, correct in zip(probability, outcomes, strict=True):
        tallies.setdefault(int(value * 1000), AnswerCounts()).add_answer(correct)
    result = compute_calibration(tallies)
    scores = (metrics.log_loss, metrics.brier_score_loss, metrics.roc_auc_score)
    expected = [score(outcomes, probability) for score in scores]
    assert [result.log_loss, result.brier, result.auc] == pytest.approx(expected, abs=2e-4)


@pytest.mark.parametrize("slope", [0.0, 0.4])
def test_reading_effect_is_not_confounded_by_ability(slope):
    rng, learners = np.random.default_rng(1), [LearnerAggregate("", None) for _ in range(40)]
    for learner in learners:
        # Simulate confounding: `ability` and the number of exposures each increase both the
        # engagement reading and the probability of a correct answer.
        ability = rng.uniform(0, 0.3)
        for showing in (1, 2, 3) * 15:
            reading = ability + 0.1 * showing + rng.uniform(0, 0.4)
            correct = rng.random() < ability + 0.1 * showing + slope * reading
            learner.by_exposure[showing].add_pair(reading, correct)
    effect = estimate_reading_effect(learner.by_exposure for learner in learners)
    assert effect.slope.low < slope < effect.slope.high and effect.is_significant == bool(slope)


def test_time_to_pass_sums_sessions_until_first_pass(here):
    learner, study = here.create_learner(), {"study": "S", "arm": "a"}
    here.log_lesson(learner, 60, "replaced", terms={"design": "one"}, **study)
    here.advance_clock(days=1)
    for seconds in (30, 600):
        here.log_lesson(learner, seconds, terms={"design": "two"}, **study)
    section = analyse_section(here)
    assert section.comparisons[0].arms[0].median.value == 90
    assert "2 different versions" in section.warnings[0] and "taken again" in section.warnings[1]
    cut = analyse_section(here, since=date(2027, 3, 2))
    assert not cut.comparisons and "began before the first day" in cut.warnings[0]


def test_negative_delay_is_reported_and_excluded_from_mean(here):
    for days in (7, -4000):
        learner, study = here.create_learner(), {"study": "S", "arm": "a"}
        here.log_lesson(learner, **study)
        here.advance_clock(days=days)
        here.log_test(session := here.begin_session(learner, kind="delayed", **study))
        here.end_session(session, "tested")
    section = analyse_section(here)
    assert section.comparisons[0].scores[0].delay_days == pytest.approx(7, abs=0.01)
    assert "dated before their lesson: 1" in section.warnings[0]


def test_report_covers_all_study_phases(here, invoke_keenly, tmp_path):
    rng = np.random.default_rng(0)
    with here.store.open_transaction():
        for number in range(16):
            slow, learner = number % 2, here.create_learner()
            study = {"study": "S", "arm": ("ours", "slow")[slow], "participant": str(number)}
            here.log_test(here.begin_session(learner, kind="pretest", **study), correct_count=1)
            seconds = rng.normal(200 + 150 * slow, 20)
            here.log_lesson(learner, seconds, "time_up" if number == 1 else "passed", 0.5, **study)
            here.advance_clock(days=7)
            here.log_test(
                here.begin_session(learner, kind="delayed", **study), 4 - 2 * slow - (number < 2)
            )
    section = analyse_section(here)
    (comparison,) = section.comparisons
    assert [(arm.passed_count, arm.learner_count) for arm in comparison.arms] == [(8, 8), (7, 8)]
    assert comparison.contrasts[0].difference.low < 150 < comparison.contrasts[0].difference.high
    assert comparison.delayed_contrasts[0].difference.value == pytest.approx(-0.5)
    builtin_scores = comparison.scores[0]
    assert [mean.value for mean, _ in builtin_scores.phases.values()] == [0.25, 1, 31 / 32]
    assert builtin_scores.delay_days == pytest.approx(7, abs=0.01)
    assert [(value.bin_index, value.accuracy.value) for value in section.learning["ours"]] == [
        (1, 0.75),
        (2, 1),
    ]
    assert [point.bin_index for point in section.forgetting["ours"]] == [2]
    assert section.camera["ours"].step_fraction == pytest.approx(1 / 3)
    assert invoke_keenly("report", "-o", tmp_path / "s.html", "--study", "s").exit_code == 0
    text = (tmp_path / "s.html").read_text(encoding="utf-8")
    assert text.count("A difference was found") == 2 and text.count('class="timeline"') == 48
    assert all(
        link.startswith(("data:", "#")) for link in re.findall(r'(?:src|href)="(.*?)"', text)
    )
    assert not re.search(r"<script|<link|url\(|\bnan\b|\bNone\b", text)


def test_timelines_show_annotations_and_escape_html(here, render_report):
    markup = '<script>"$x^'
    session = here.begin_session(here.create_learner(f"Zoe {markup}"), study=markup, arm=markup)
    for _ in range(4):
        here.log_event(session, "ask", correct=True, seconds=10, reading=0.25)
    here.log_event(session, "shift", detail={"since": 3, "what": "faster"})
    here.log_event(session, "ask", correct=False, seconds=10)
    here.log_event(session, "plateau", detail={"since": 1})
    here.log_event(session, "wish", typed="my secret", detail={"source": "remark"})
    text = render_report()
    assert '<rect class="shift" x="400" y="-4" width="400"' in text
    assert "0:40 shift: faster" in text and "0:50 plateau" in text
    assert '<path class="reading" d="M0 45h200' in text
    assert not any(text_fragment in text for text_fragment in ("Zoe", "my secret", "<script"))
    assert "Zoe &lt;script&gt;" in render_report(names=True)


def test_individual_readings_are_hidden_outside_studies(here, render_report):
    here.log_lesson(here.create_learner(), reading=0.25)
    text = render_report(names=True)
    assert '<path class="reading" d=""' in text and "or more learners together" in text


def test_empty_report_shows_message(here, render_report, invoke_keenly):
    here.log_lesson(here.create_learner(), purpose="pilot")
    here.begin_session(here.create_learner(), purpose="demo")
    assert "no sittings to report on" in render_report()
    assert "includes demo and pilot sittings" in render_report(demos=True)
    with pytest.raises(ValueError, match="must end in"):
        invoke_keenly("report", "-o", here.store.path)


def save_titled_snapshot(machine, course, lesson):
    snapshot = SNAPSHOT | {"course_titles": course, "lesson_titles": lesson}
    return save_document(machine.store, snapshot, WORDS)


def test_report_uses_latest_course_and_lesson_titles(here, render_report):
    ada = here.create_learner()
    here.log_lesson(
        ada, course="list-1", snapshot=save_titled_snapshot(here, {"en": "Old"}, {"en": "Pets"})
    )
    renamed = save_titled_snapshot(here, {"es": "Chino", "en": "Q&A"}, {"es": "Animales"})
    here.log_lesson(ada, course="list-1", snapshot=renamed)
    here.log_lesson(ada, course="list-1", snapshot=renamed, study="Trial")
    here.log_lesson(ada, course="untitled", lesson="nameless")
    html = render_report()
    headings = re.findall(r"<h2.*?>(.*?)</bdi>", html)
    assert headings == ["Study: <bdi>Trial", "Course: <bdi>Q&amp;A", "Course: <bdi>untitled"]
    assert "course <bdi>Q&amp;A</bdi>" in html and '"#s1"><bdi>Q&amp;A</bdi>' in html
    # The lesson title "Animales" appears in two headings and three session timelines.
    assert html.count("lesson <bdi>Animales</bdi>") == 5
    assert html.count("lesson <bdi>nameless</bdi>") == 2
    assert "list-1" not in html and "<bdi>pets" not in html


def test_duplicate_course_titles_include_course_id(here, render_report):
    for course in ("list-1", "list-2"):
        here.log_lesson(
            here.create_learner(),
            course=course,
            snapshot=save_titled_snapshot(here, {"en": "Week 1"}, {}),
        )
    assert re.findall(r"<h2.*?<bdi>(.*?)</bdi>", render_report()) == [
        "Week 1 (list-1)",
        "Week 1 (list-2)",
    ]
