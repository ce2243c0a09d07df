"""`aoc leaderboard`: a private leaderboard."""
