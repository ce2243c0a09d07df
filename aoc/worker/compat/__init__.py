"""The worker's side of solutions that were not written for this tool."""
