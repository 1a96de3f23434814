"""Experiments on any corpus: learning curves, concept tagging and the back-off tables."""
