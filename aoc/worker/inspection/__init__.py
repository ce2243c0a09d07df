"""Looking into a solution's frames, without running any of its code."""
