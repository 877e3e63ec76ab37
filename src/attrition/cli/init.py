"""`attrition init`."""

import shlex
from pathlib import Path

import click


@click.command()
@click.argument("file")
@click.option(
    "--config",
    type=click.Path(dir_okay=False, path_type=Path),
    default="attrition.yml",
    show_default=True,
    help="Where to write the draft.",
)
@click.option("--encoding", help="The file's encoding, if not UTF-8, UTF-16 or Windows-1252.")
@click.option("--force", is_flag=True, help="Replace a configuration that is already there.")
def init(file: str, config: Path, encoding: str | None, force: bool) -> None:
    """Draft a configuration from the headers of FILE, for you to confirm."""
    from attrition.inputs.draft import draft_configuration

    if config.exists() and not force:
        raise click.ClickException(
            f"{config} exists already. Draft elsewhere with --config, or replace it with --force."
        )
    draft = draft_configuration(file, encoding)
    config.write_text(draft, encoding="utf-8")
    click.echo(draft)
    click.echo(f"Wrote {config}. Check its columns, then run:")
    click.echo(f"  attrition run --config {shlex.quote(str(config))}")
