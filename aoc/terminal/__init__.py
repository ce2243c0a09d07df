"""What the commands share: the screen, the keyboard, common flags and the display of results."""
