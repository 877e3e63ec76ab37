"""The churn analysis as an analyst would write it, with pandas and the usual libraries.

It imports nothing from Attrition. It takes the same samples, folds and covariates as the build, and
is told the build's choices rather than made to search for them. It leaves out the Schoenfeld test,
which lifelines lacks for time-varying covariates, and the paired intervals, reasons, cohort panel,
forecasts, input checks and report.
"""
