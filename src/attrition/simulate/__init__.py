"""Seeded simulators for the demo and for checking methods against a known truth."""
