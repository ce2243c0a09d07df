"""Plain values: which puzzles exist, how to name them, their cases and their answers."""
