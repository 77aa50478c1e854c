"""A course, from the download to the marks. Only this package reads the roster."""
