"""Reads the text of cells as ids, dates and numbers. Start at `kinds`."""
