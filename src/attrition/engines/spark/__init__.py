"""Spark, which needs the `spark` extra and Java. Only the `spark` target imports these."""
