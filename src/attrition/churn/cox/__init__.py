"""Cox regression, and the test of its proportional hazards."""
