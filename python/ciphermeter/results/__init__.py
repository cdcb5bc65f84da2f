"""The result record, its file, and comparisons of two files."""
