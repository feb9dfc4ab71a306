"""Applies edits so that the file around each one stays as it was."""
