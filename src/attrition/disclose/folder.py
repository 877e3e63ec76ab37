"""Writes the folder to be shared."""

from pathlib import Path

import duckdb

from attrition.disclose.policy import Policy
from attrition.disclose.pseudonyms import Pseudonyms
from attrition.disclose.release import Release, release
from attrition.errors import InputError
from attrition.publish.results import foreign_files, replacing_results
from attrition.publish.tables import DATABASE, write_tables
from attrition.report.page import REPORT, write_report
from attrition.sql_text import literal

# Not the name of the full results, so that neither is taken for the other.
DISCLOSED_DATABASE = "disclosed.duckdb"


def disclose(database: Path, out: Path, policy: Policy, pseudonyms: Pseudonyms) -> Release:
    if stray := out / DATABASE if (out / DATABASE).exists() else next(foreign_files(out), None):
        raise InputError(
            f"{stray} is not from a disclosure, and would be shared along with this one. "
            "Give --out a new or empty folder."
        )
    with duckdb.connect() as db:
        try:
            db.execute(f"attach {literal(str(database.absolute()))} as private (read_only)")
        except duckdb.Error as error:
            raise InputError(f"{database} could not be opened: {error}") from None
        outcome = release(db, policy, pseudonyms)
        db.execute("detach private")
        with replacing_results(out) as staging:
            write_tables(db, outcome.tables, staging, DISCLOSED_DATABASE)
            outcome.report_faults = write_report(staging / DISCLOSED_DATABASE, staging / REPORT)
    return outcome
