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
def report(results: Path, out: Path | None) -> None:
    """Write the report from a RESULTS folder (default: ATTRITION_RESULTS, else results).

    It is one HTML file that works offline. Nothing is built or fitted.
    """
    import duckdb

    from attrition.publish.tables import DATABASE
    from attrition.report.page import REPORT, write_report

    database, path = results / DATABASE, out or results / REPORT
    if not database.is_file():
        raise InputError(f"There is no {database}. `attrition run` and `dbt build` write it.")
    if path.resolve() == database.resolve():
        raise InputError(f"The report would replace {database}. Give --out another file.")
    try:
        faults = write_report(database, path)
    except duckdb.IOException as error:
        raise InputError(f"{database} could not be read: {error}") from None
    for fault in faults:
        click.echo(f"Warning: {fault}", err=True)
    click.echo(path)
