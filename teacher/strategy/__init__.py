"""Tracks a learner's response strategy from their answers alone. Based on Subramanian's method."""

from teacher.strategy.flags import Flag, FlagDetector, compute_fluency
from teacher.strategy.responses import StrategyResponse
from teacher.strategy.table import Change
from teacher.strategy.tracker import Plateau, Shift, StrategyTracker

__all__ = [
    "Change",
    "Flag",
    "FlagDetector",
    "Plateau",
    "Shift",
    "StrategyResponse",
    "StrategyTracker",
    "compute_fluency",
]
