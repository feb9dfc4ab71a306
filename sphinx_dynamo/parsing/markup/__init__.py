"""Scanners that find links and anchors, with exact positions, in each markup language."""
