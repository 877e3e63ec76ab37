"""Copies of the results that hold only what a policy allows."""
