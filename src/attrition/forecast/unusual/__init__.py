"""What is taken out of a history before any method learns from it."""
