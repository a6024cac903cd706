"""The statistics of a run's cells: contrasts, rankings, verdicts and power."""
