"""Turns a table that a page already has into the data of a matrix file."""
