import re
from math import inf, log

import numpy as np
import pytest
from scipy import stats

from desktop.analysis.intervals import MIN_GROUP_SIZE
from desktop.analysis.survival import compute_log_rank_p_value
from desktop.features.study.power import (
    SAVINGS,
    PassTimes,
    compute_log_rank_z,
    estimate_sample_size,
    simulate_arm,
)
from resources import Snapshot
from resources.library import Library
from tests.support.study_files import STUDY_HEADER, format_arm

QUANTILES = (np.arange(200) + 0.5) / 200


@pytest.fixture
def small_study_count(monkeypatch):
    monkeypatch.setattr("desktop.features.study.power.STUDY_COUNT", 250)


def estimate_for_saving(times, saving):
    return estimate_sample_size(times, times.apply_saving(saving), alpha=0.05, power=0.8)


@pytest.mark.parametrize("limit", [99, 1, 0.3])
def test_the_estimate_agrees_with_schoenfelds_formula(limit):
    size = estimate_for_saving(PassTimes(stats.expon.ppf(QUANTILES), limit), 0.3)
    event_count = 4 * (stats.norm.ppf(0.975) + stats.norm.ppf(0.8)) ** 2 / log(0.7) ** 2
    events_per_pair = stats.expon.cdf(limit) + stats.expon.cdf(limit / 0.7)
    assert size.per_arm == pytest.approx(event_count / events_per_pair, rel=0.08)
    assert size.low <= size.per_arm <= (size.high or inf)


def test_estimated_size_achieves_target_power_with_log_rank_test():
    population, limit, rng = stats.lognorm(0.5), 1.0, np.random.default_rng(0)
    size = estimate_for_saving(PassTimes(population.ppf(QUANTILES), limit), 0.3).per_arm
    p_values = [
        compute_log_rank_p_value(
            np.minimum(slow, limit), slow <= limit, np.minimum(fast, limit), fast <= limit
        )
        for slow, fast in population.rvs((400, 2, size), rng) * [[1], [0.7]]
    ]
    assert np.mean(np.less(p_values, 0.05)) == pytest.approx(0.8, abs=0.05)


def test_the_batched_statistic_equals_scipys_with_ties_and_censoring():
    rng = np.random.default_rng(0)
    arms = [PassTimes(np.append(rng.integers(1, 15, 19), inf), 10) for _ in range(2)]
    counts = rng.integers(0, 4, (2, 10, 20))
    expected = [
        stats.logrank(
            *(
                stats.CensoredData.right_censored(
                    times.censored_seconds.repeat(row), ~times.passed.repeat(row)
                )
                for times, row in zip(arms, rows, strict=True)
            )
        ).statistic
        for rows in zip(*counts, strict=True)
    ]
    assert compute_log_rank_z(*arms, *counts) == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(8))
def test_a_larger_effect_never_needs_more_participants(seed, small_study_count):
    rng = np.random.default_rng(seed)
    seconds = rng.lognormal(0, rng.uniform(0.2, 1), 60)
    times = PassTimes(seconds, np.quantile(seconds, (seed + 1) / 9))
    sizes = [estimate_for_saving(times, saving) for saving in (0.05, *SAVINGS, 0.5)]
    per_arm = [size.per_arm if size else inf for size in sizes]
    assert per_arm == sorted(per_arm, reverse=True) and per_arm[-1] < per_arm[0]


def test_estimate_is_none_if_no_learner_passes(small_study_count):
    assert estimate_for_saving(PassTimes(np.full(30, inf), 60), 0.3) is None


def test_estimate_is_at_least_minimum_sample_size(small_study_count):
    assert (
        estimate_for_saving(PassTimes(np.linspace(50, 51, 30), 60), 0.3).per_arm == MIN_GROUP_SIZE
    )


def test_saving_is_applied_before_censoring(create_study, data_directory):
    course = Library(data_directory).get_course("ten-words")

    def simulate_times(minutes):
        study = create_study(
            arms=format_arm("flashcards"), header=STUDY_HEADER.replace("30", str(minutes))
        )
        snapshot = Snapshot.from_lesson(course, study.lesson_selection.lessons[0])
        seconds = np.fromiter(simulate_arm(snapshot, study.arms[0], 0, 20), float)
        return PassTimes(seconds, 180)

    short, expected = (simulate_times(minutes).apply_saving(max(SAVINGS)) for minutes in (3, 30))
    assert short.censored_seconds == pytest.approx(expected.censored_seconds)
    assert short.passed.sum() == expected.passed.sum() > simulate_times(3).passed.sum()


def test_command_distinguishes_identical_and_different_arms(
    write_study_file, plugin_teachers, run_keenly, small_study_count
):
    slow = format_arm("pausing", "options = { breaks = 60 }")
    path = write_study_file(
        arms=format_arm("flashcards") + format_arm("flashcards", 'name = "twin"') + slow
    )
    output = run_keenly("study", path, "--students", 20)
    assert "flashcards against twin, 0% less time: more than 2,000 an arm" in output
    assert int(re.search(r"flashcards against pausing, .*: (\d+) an arm", output)[1]) < 15
    assert "test at 0.0167" in output
