"""Turns users' files and relations into typed tables under Attrition's column names.

`reader` opens an input as `parts`, in one of the `formats`, and `parsing` reads their `values`.
"""
