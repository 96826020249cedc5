"""Fits the student model to logs of real learners, and predicts their answers."""
