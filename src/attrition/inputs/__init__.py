"""Turns users' files and relations into typed tables under Attrition's column names."""
