"""Evaluates strategy shift detection, instructor warning flags and `LearnerClone` on simulated
learners and on real answer logs.
"""
