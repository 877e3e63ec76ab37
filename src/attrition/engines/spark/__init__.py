"""Spark, which needs the `spark` extra and Java. Nothing else imports these modules."""
