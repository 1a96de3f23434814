"""Whose voice a clip is in."""
