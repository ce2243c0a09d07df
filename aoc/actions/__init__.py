"""What the commands do. These modules return records and never print."""
