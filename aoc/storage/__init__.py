"""Reading and writing files: text, TOML and versioned records, always atomically."""
