"""Plain values and file handling that every other package uses."""
