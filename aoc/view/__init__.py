"""Seeing a simulation: its frames, the player and the GIF. A plain run imports none of this."""
