"""Renewals: who will leave at each, and what the contracts in force will bring."""
