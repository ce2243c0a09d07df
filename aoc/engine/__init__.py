"""Running a solution on its cases in a worker, and judging what comes back."""
