"""Changes in each customer's weekly signals: in hindsight, and as they would have been seen."""
