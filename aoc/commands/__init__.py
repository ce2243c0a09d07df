"""The commands that are small enough for one file each."""
