"""Support matrices in Sphinx: directives, the `support` role, and their nodes and styles."""
