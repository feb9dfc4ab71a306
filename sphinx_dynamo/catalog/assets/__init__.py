"""Readers for the files that recipes deploy."""
