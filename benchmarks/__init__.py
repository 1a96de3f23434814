"""Speed, memory and endurance: `python -m benchmarks --corpora DIR`."""
