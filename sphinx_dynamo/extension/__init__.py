"""The Sphinx front. No other package imports Sphinx."""
