"""`aoc status`: the stars and times so far, in the terminal and in the README."""
