"""The files of a repository, its git history, its web address and the cache."""
