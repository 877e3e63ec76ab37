"""`attrition run`."""

import signal
import sys
import tempfile
from pathlib import Path
from typing import Any

import click

INPUTS = {
    "activity": "Orders or events: customer_id, occurred_at, revenue.",
    "customers": "Customers: customer_id, signed_up_at, churned_at.",
    "cohorts": "A ready-made triangle: cohort, age, metric, value.",
    "predictions": "Graded predictions: prediction_id, model_id, created_at, hit.",
    "models": "Models: model_id, lifecycle_status.",
    "ledger": "The retirement ledger.",
}
EXIT_FINDINGS = 3


def _input_options(command: Any) -> Any:
    for name, description in reversed(INPUTS.items()):
        command = click.option(f"--{name}", metavar="FILE", help=description)(command)
    return command


@click.command()
@_input_options
@click.option(
    "--config",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A YAML file of attrition_ variables. Options override it.",
)
@click.option("--as-of", metavar="DATE", help="The last day that counts.")
@click.option("--grain", metavar="GRAIN", help="week, month, quarter or year.")
@click.option("--horizon", metavar="N", help="Periods to forecast.")
@click.option("--timezone", metavar="ZONE", help="The zone whose midnight ends a day.")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="results",
    show_default=True,
    help="The folder for the results.",
)
def run(config: Path | None, out: Path, **options: str | None) -> None:
    """Build every table from your files, or from demo data if none is given.

    A FILE may be a quoted glob. The exit status is 1 if the build fails, which leaves earlier
    results in place, and 3 if the results are written but a check on your data fails.
    """
    from attrition.cli.dbt_build import dbt_build
    from attrition.cli.summary import summary_lines
    from attrition.cli.variables import gather_variables
    from attrition.publish.results import replacing_results

    variables = gather_variables(config, options, INPUTS)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # clean up as for Ctrl-C
    with tempfile.TemporaryDirectory() as scratch, replacing_results(out) as staging:
        findings = dbt_build(variables, Path(scratch), staging)
    click.echo("\n".join(summary_lines(out, findings)))
    if findings:
        sys.exit(EXIT_FINDINGS)
