"""Trains the utterance models in trained.npz. This package requires scikit-learn, a development
dependency, so the application never imports it.
"""
