"""Copies of the marts for people and tools that do not run dbt."""
