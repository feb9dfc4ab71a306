"""Marked regions of Markdown and MDX files, which `generate` fills with a view."""
