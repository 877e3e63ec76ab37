"""What counts as nothing in a cell."""

PADDING = " \t\r\n\u00a0\u202f\u200b\ufeff"
DATABASE_NULLS = ("", "NULL", "null", r"\N")  # "NA" can be a market, and "None" a reason
PROGRAM_NULLS = (*DATABASE_NULLS, "NA", "<NA>", "NaN", "nan", "NaT", "None")
ALL_NULLS = (*PROGRAM_NULLS, "N/A", "n/a", "#N/A", "-")  # an amount of "n/a" is not a zero
