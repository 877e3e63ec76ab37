"""The ways to forecast a metric. Each is a function from `Known` to an array, or to None.

A method of cohorts gives [cohort, horizon] for the existing ones. A method of totals gives
[horizon], new cohorts included. None means that it has nothing to say of this data. To add one,
write its function and give it a line in `registry.py`.
"""
