"""The plugin registry, which finds each day's solutions without importing them."""
