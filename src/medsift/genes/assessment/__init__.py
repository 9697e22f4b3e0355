"""Metrics, curves and verdicts from the scores of the test genes."""
