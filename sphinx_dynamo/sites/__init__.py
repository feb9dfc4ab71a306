"""Sphinx and Fern as two kinds of one model: pages, URLs, anchors, navigation, redirects."""
