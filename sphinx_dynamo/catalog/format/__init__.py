"""The files of a catalog: finding, validating and loading them."""
