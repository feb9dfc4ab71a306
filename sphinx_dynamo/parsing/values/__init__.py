"""Values that are read from the code, for matrices, recipes and pins."""
