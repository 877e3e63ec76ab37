"""The `attrition` command. Its modules import little at the top, so `--help` answers at once."""
