"""Running solutions: clean imports, timing, and the worker process that contains them."""
