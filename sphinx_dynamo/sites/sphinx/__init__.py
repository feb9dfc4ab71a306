"""A Sphinx site, read from its sources without running Sphinx."""
