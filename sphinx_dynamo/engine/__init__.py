"""The checker: runs the rules, applies levels and the baseline, and plans edits."""
