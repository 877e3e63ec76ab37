"""Statistical models of cohorts: age-period-cohort, future sizes and retention."""
