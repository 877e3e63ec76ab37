"""What each customer is expected to spend, and their chance of staying silent."""
