"""Rivals that Attrition's methods are scored beside on simulated data."""
