"""A user's folder: its settings, and where its solutions, examples and inputs are."""
