"""Intervals, paired tests, claims and power, on arrays of scores. It knows no run."""
