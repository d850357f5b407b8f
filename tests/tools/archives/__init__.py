"""Merging, rolling, appending, checking, repairing and splitting containers, and URLs."""
