"""Where a link leads, and what to write when it leads nowhere."""
