"""Days as pytest tests and pytest-benchmark benchmarks, and what is kept of their timings."""
