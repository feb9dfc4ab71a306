"""Where a page stands: in the navigation, linked, or unreachable."""
