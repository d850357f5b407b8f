"""Runs that are disturbed: by failing calls, by signals and closed pipes, and by size."""
