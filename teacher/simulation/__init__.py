"""Simulated learners and lessons, and comparisons between teachers."""

from teacher.simulation.students.student import SimulatedLearner, sample_learner

__all__ = ["SimulatedLearner", "sample_learner"]
