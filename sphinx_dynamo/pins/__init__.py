"""Pins: versions that pages repeat, and the one source that each must equal."""
