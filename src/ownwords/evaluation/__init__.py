"""The two papers' experiments, on any manifests: learning curves, concept tagging and the back-off tables."""
