"""One module a section. Each has `section(view)`, which is None if it has nothing to show."""
