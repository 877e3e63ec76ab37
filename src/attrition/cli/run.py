"""`attrition run`."""

import shlex
import shutil
import signal
import sys
from pathlib import Path
from typing import Any

import click

from attrition.cli.publish import SCHEMA_HELP, variable_name
from attrition.declarations import declared
from attrition.errors import InputError

INPUTS = declared("declared_inputs")
EXIT_FINDINGS = 3
EXIT_UNPUBLISHED = 4


def _input_options(command: Any) -> Any:
    for name, declaration in reversed(INPUTS.items()):
        option = f"--{name.replace('_', '-')}"
        command = click.option(option, metavar="FILE", help=declaration["summary"])(command)
    return command


def _drafted_variables(options: dict[str, str | None]) -> dict[str, Any]:
    """What a known export calls for, once the user has been told. Nothing for any other file."""
    from attrition.drafts.configuration import draft_known_exports

    if not (drafted := draft_known_exports(options)):
        return {}
    named = [f"{options[draft.input_name]} is {draft.layout_name}." for draft in drafted.drafts]
    files = filter(None, (options["activity"], options["subscriptions"]))
    init = f"`attrition init {shlex.join(files)}`"
    if questions := drafted.questions():
        remedy = f"{init} drafts a configuration in which to settle this."
        raise InputError(" ".join([*named, *questions, remedy]))
    for heading, draft in zip(named, drafted.drafts, strict=True):
        if options["timezone"] and draft.keys.get("timezone") == "as_written":
            draft.reasons["timezone",] = f"Each time counts on its day in {options['timezone']}."
        click.echo(heading)
        for reason in filter(None, draft.reasons.values()):
            click.echo(f"  {reason.strip()}")
    click.echo(f"To change any of this, draft a configuration with {init}.\n")
    return drafted.variables()


def _add_workbook(results: Path) -> None:
    """As with a part of the report, a failure here must not cost the results."""
    from attrition.publish.tables import DATABASE
    from attrition.report.workbook import WORKBOOK, write_workbook

    try:
        write_workbook(results / DATABASE, results / WORKBOOK)
    except Exception as error:
        (results / WORKBOOK).unlink(missing_ok=True)
        click.echo(f"Warning: {WORKBOOK} was not written ({error!r}).", err=True)


@click.command()
@_input_options
@click.option(
    "--config",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A YAML file of attrition_ variables. Options override it.",
)
@click.option(
    "--only",
    type=click.Choice(list(declared("declared_domains")), case_sensitive=False),
    help="Build one part, and its part of the report.",
)
@click.option("--as-of", metavar="DATE", help="The last day that counts.")
@click.option("--grain", metavar="GRAIN", help="week, month, quarter or year.")
@click.option("--horizon", metavar="N", help="Periods to forecast.")
@click.option("--currency", metavar="CODE", help="The currency of the results.")
@click.option("--timezone", metavar="ZONE", help="The zone whose midnight ends a day.")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="results",
    show_default=True,
    help="The folder for the results.",
)
@click.option(
    "--publish-url-env",
    metavar="NAME",
    callback=variable_name,
    help="Also load the marts into the database whose URL is in this variable.",
)
@click.option("--publish-schema", metavar="NAME", help=SCHEMA_HELP)
def run(
    config: Path | None,
    out: Path,
    publish_url_env: str | None,
    publish_schema: str | None,
    **options: str | None,
) -> None:
    """Build every table from your files, or from demo data if none is given.

    A FILE may be a quoted glob. A known export, such as Shopify's or Stripe's, needs no
    configuration. The exit status is 1 if the build fails, which leaves earlier results in place,
    3 if the results are written but a check on your data fails, and 4 if they are written but
    cannot be published in your database.
    """
    from attrition.cli.dbt_build import dbt_build
    from attrition.cli.summary import summary_lines
    from attrition.cli.variables import gather_variables
    from attrition.publish.results import STOPS, replacing_results
    from attrition.publish.tables import DATABASE
    from attrition.publish.warehouse import Destination
    from attrition.scratch import ScratchFolder

    if publish_schema and not publish_url_env:
        raise click.UsageError("--publish-schema needs --publish-url-env.")
    drafted = {} if config else _drafted_variables(options)
    variables = gather_variables(config, options, INPUTS, drafted)
    if publish_url_env and variables.get("attrition_only"):
        raise InputError(
            "Publishing one part would drop the other parts' tables from your database. "
            "Leave out --only."
        )
    destination = Destination(publish_url_env, publish_schema) if publish_url_env else None
    if destination:
        destination.check()
    for stop in STOPS:
        if signal.getsignal(stop) is signal.SIG_DFL:  # not one that `nohup` has turned off
            signal.signal(stop, signal.default_int_handler)  # clean up as for Ctrl-C
    with ScratchFolder() as scratch:
        with replacing_results(out) as staging:
            findings = dbt_build(variables, scratch, staging)
            _add_workbook(staging)
            summary = summary_lines(staging, out, findings)
            if destination:  # once in `out`, it may be replaced by another run's
                shutil.copy(staging / DATABASE, scratch)
        click.echo("\n".join(summary))
        try:
            for line in destination.publish(scratch / DATABASE) if destination else ():
                click.echo(f"  {line}")
        except InputError as error:
            retry = f"The results are in {out}, and `attrition publish` loads them with no build."
            click.echo(f"Error: publishing failed: {error}\n{retry}", err=True)
            sys.exit(EXIT_UNPUBLISHED)
    if findings:
        sys.exit(EXIT_FINDINGS)
