"""Turning records into lines for people and into JSON for scripts."""
