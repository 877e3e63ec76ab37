"""Cohort forecasts: a grid of specifications, replayed over rolling origins."""
