"""Links, navigation and redirects in a build: read from doctrees, judged, and rewritten."""
