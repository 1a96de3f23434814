"""Offline voice control that learns your own words."""
