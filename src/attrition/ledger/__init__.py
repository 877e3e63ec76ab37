"""The retirement ledger: one hash chain of state changes for each model."""
