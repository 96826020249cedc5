"""Trains the policy against simulated learners."""

from teacher.training.loop import TrainingConfig, train_policy

__all__ = ["TrainingConfig", "train_policy"]
