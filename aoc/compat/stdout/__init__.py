"""Reading a script's answers from what it printed. Start at `reader`."""
