"""Measuring solutions: rounds, races and hot lines, and what is kept of their timings."""
