"""A repository's files (on disk, in a commit, planned or unsaved), git, the cache, and writing."""
