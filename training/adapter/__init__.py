"""Train the room adapter: `python -m training.adapter --help`."""
