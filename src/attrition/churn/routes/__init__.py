"""Routes to churn: clusters of how customers behaved before they were lost."""
