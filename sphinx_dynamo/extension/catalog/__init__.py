"""Recipe catalogs in a Sphinx site."""
