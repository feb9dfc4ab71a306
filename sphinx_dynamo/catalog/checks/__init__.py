"""Findings about a catalog: its format, likely typos, and drift from its assets."""
