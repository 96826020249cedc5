"""The belief state over a learner's memory and attention, and its Bayesian updates."""

from teacher.belief.answers import EncodedAnswer
from teacher.belief.joint import Belief

__all__ = ["Belief", "EncodedAnswer"]
