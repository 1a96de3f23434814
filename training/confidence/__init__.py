"""Fit the confidence model: `python -m training.confidence --help`."""
