"""Recipe catalogs: their format, their checks against manifests, and their views."""
