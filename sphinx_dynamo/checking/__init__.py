"""Runs every rule over a repository, for the command line and the build alike."""
