"""Cohort forecasts, replayed over rolling origins. Start at `fit`."""
