"""The log loss of predicted answer probabilities on logged trials."""

from collections.abc import Mapping, Sequence
from math import log

from teacher.fitting.trials import Trial


def compute_log_loss(
    trials: Sequence[Trial], probabilities: Mapping[int, float]
) -> tuple[float, int]:
    """Return the mean log loss in nats (0 without answers) and the number of answered `trials`.

    `probabilities` maps a trial's index to the predicted probability of a correct answer.
    """
    losses = [
        -log(probability if trials[index].correct else 1 - probability)
        for index, probability in probabilities.items()
        if trials[index].correct is not None
    ]
    return sum(losses) / max(1, len(losses)), len(losses)
