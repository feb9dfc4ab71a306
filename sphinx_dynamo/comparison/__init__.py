"""Compares the sites of today with those of the base commit: their pages, URLs and headings."""
