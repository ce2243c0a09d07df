"""All that exists for solutions that were not written for this tool."""
