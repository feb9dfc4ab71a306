"""Support matrices: the file format, values read from the code, and views of a matrix."""
