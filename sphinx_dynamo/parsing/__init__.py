"""One reader for each kind of file. Readers know nothing of sites."""
