"""This side of the pipe: choosing a Python, driving a worker, and judging what comes back."""
