"""The comparisons for which `keenly study` reports a sample size."""

from collections.abc import Iterator, Mapping
from itertools import combinations
from math import comb
from typing import NamedTuple

from desktop.features.study.power import SAVINGS, PassTimes, SampleSize, estimate_sample_size

FAMILY_ALPHA = 0.05


class ArmComparison(NamedTuple):
    """The sample size needed to distinguish two study arms.

    `saving` is the fraction by which the faster arm reduces the mean time of `slower_arm`.
    `faster_arm` is None if the faster arm is hypothetical.
    """

    faster_arm: str | None
    slower_arm: str
    saving: float
    sample_size: SampleSize | None


def compute_alpha(arm_count: int) -> float:
    """Return the Bonferroni-corrected significance level for all pairs of `arm_count` arms."""
    return FAMILY_ALPHA / max(1, comb(arm_count, 2))


def compare_arms(times: Mapping[str, PassTimes], power: float) -> Iterator[ArmComparison]:
    """Yield the sample size that reaches statistical power `power` for each pair of arms in
    `times`, then for the slowest arm against its own times reduced by each fraction in `SAVINGS`.
    """
    alpha = compute_alpha(len(times))
    means = {arm: arm_times.restricted_mean for arm, arm_times in times.items()}
    for pair in combinations(times, 2):
        faster, slower = sorted(pair, key=means.__getitem__)
        size = estimate_sample_size(times[slower], times[faster], alpha, power)
        yield ArmComparison(faster, slower, 1 - means[faster] / means[slower], size)
    slowest = max(means, key=means.__getitem__)
    for saving in SAVINGS:
        faster_times = times[slowest].apply_saving(saving)
        size = estimate_sample_size(times[slowest], faster_times, alpha, power)
        yield ArmComparison(None, slowest, saving, size)
