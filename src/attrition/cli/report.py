"""`attrition report`."""

from pathlib import Path

import click

from attrition.errors import InputError


@click.command()
@click.argument(
    "results",
    type=click.Path(file_okay=False, path_type=Path),
    default="results",
    envvar="ATTRITION_RESULTS",
)
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The file to write.  [default: RESULTS/report.html]",
)
@click.option(
    "--workbook",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also write the main tables to this Excel file.",
)
def report(results: Path, out: Path | None, workbook: Path | None) -> None:
    """Write the report from a RESULTS folder (default: ATTRITION_RESULTS, else results).

    It is one HTML file that works offline. Nothing is built or fitted.
    """
    import duckdb

    from attrition.publish.tables import DATABASE
    from attrition.report.page import REPORT, write_report
    from attrition.report.workbook import write_workbook

    database, path = results / DATABASE, out or results / REPORT
    if not database.is_file():
        raise InputError(f"There is no {database}. `attrition run` and `dbt build` write it.")
    for option, file in (("--out", path), ("--workbook", workbook)):
        if file and file.resolve() == database.resolve():
            raise InputError(f"The report would replace {database}. Give {option} another file.")
    if workbook and workbook.resolve() == path.resolve():
        raise InputError(f"The workbook would replace {path}. Give --workbook another file.")
    try:
        faults = write_report(database, path)
        if workbook:
            write_workbook(database, workbook)
    except duckdb.IOException as error:
        raise InputError(f"{database} could not be read: {error}") from None
    for fault in faults:
        click.echo(f"Warning: {fault}", err=True)
    for file in filter(None, (path, workbook)):
        click.echo(file)
