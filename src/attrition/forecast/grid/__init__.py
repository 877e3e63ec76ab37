"""Simple specifications, and ways to choose among them by their past errors."""
