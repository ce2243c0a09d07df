"""The terminal: styled lines, the screen that shows them, and the keyboard."""
