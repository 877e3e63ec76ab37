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
    help="The file to write.  [default: RESULTS/report.html, or from Spark ./report.html]",
)
@click.option(
    "--workbook",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also write the main tables to this Excel file.",
)
def report(results: Path, out: Path | None, workbook: Path | None) -> None:
    """Write the report from a RESULTS folder (default: ATTRITION_RESULTS, else results).

    It is one HTML file that works offline. Nothing is built or fitted. RESULTS may also be the
    folder in which Spark keeps the marts, such as spark-warehouse.
    """
    from attrition.publish.spark_marts import copy_spark_marts, spark_schema
    from attrition.publish.tables import DATABASE
    from attrition.report.page import REPORT
    from attrition.scratch import ScratchFolder

    if (results / DATABASE).is_file():
        _write(results / DATABASE, out or results / REPORT, workbook)
    elif schema := spark_schema(results):
        with ScratchFolder() as scratch:
            copy_spark_marts(schema, scratch / DATABASE)
            _write(scratch / DATABASE, out or Path(REPORT), workbook)
    else:
        raise InputError(
            f"There is no {results / DATABASE}. `attrition run` and `dbt build` write it."
        )


def _write(database: Path, path: Path, workbook: Path | None) -> None:
    import duckdb

    from attrition.report.page import write_report
    from attrition.report.workbook import write_workbook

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
