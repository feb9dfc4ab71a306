"""A Fern site, read from its sources without running Fern."""
