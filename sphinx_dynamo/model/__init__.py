"""Plain values that every layer shares: findings, edits, settings, links and the site index."""
