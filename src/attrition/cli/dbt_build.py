"""Runs `dbt build` on the packaged project, in a scratch folder, and shows its progress."""

import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click
import yaml

from attrition.cli.dbt_child import FAILURES
from attrition.database import ARGUMENTS_SUFFIX
from attrition.declarations import declared
from attrition.errors import InputError
from attrition.progress import MARK
from attrition.project import project_folder
from attrition.publish.tables import DATABASE

_STATED_PROBLEM = re.compile(r"Invalid Input Error: (.*)", re.DOTALL)


def dbt_build(variables: dict[str, Any], scratch: Path, results: Path) -> list[str]:
    """Build, publish in `results`, and return the names of the checks on the data that failed.

    Both folders are scratch folders of this process. dbt watches them, and ends if it does.
    """
    child = [sys.executable, "-P", "-m", "attrition.cli.dbt_child"]
    command = [*child, project_folder(), yaml.safe_dump(variables), *_selection(variables)]
    # The user's own dbt settings belong to their other projects, unless one holds a database URL.
    urls = {v.get("url_env") for v in variables.values() if isinstance(v, dict)}
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("DBT_") or urls & {name, name.removesuffix(ARGUMENTS_SUFFIX)}
    }
    with subprocess.Popen(
        list(map(str, command)),
        env=environment
        | {
            "ATTRITION_DB": str(scratch / "warehouse.duckdb"),
            "ATTRITION_RESULTS": str(results),
            "PYTHONUTF8": "1",
            "TMPDIR": str(scratch),  # so that spooled inputs go with it if dbt is killed
        },
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as process:
        try:
            errors = _follow(process.stdout or ())
        except BaseException:
            process.kill()
            process.wait()  # so that it writes nothing after its folders are removed
            raise
    findings = _findings(scratch / FAILURES) if (scratch / FAILURES).exists() else []
    if not (results / DATABASE).exists():
        cause = "\n".join(errors[-20:]) or f"exit status {process.returncode}"
        raise InputError(f"dbt stopped before it finished: {cause}")
    return findings


def _selection(variables: dict[str, Any]) -> list[str]:
    """Staging is built whole, so that every input is read and checked."""
    if not (only := variables.get("attrition_only")):
        return []
    domain = declared("declared_domains")[only]
    folders = [f"attrition.{folder}" for folder in (*domain["folders"], "run", "staging")]
    return ["--select", *(f"+{name}" for name in folders + domain["borrows"])]


def _follow(lines: Iterable[str]) -> list[str]:
    """Show progress from dbt's event stream, and return what it said that was not progress."""
    errors, finished, percent, shown = [], 0, 0, -1
    click.echo("Preparing", err=True)
    for line in lines:
        try:
            event = json.loads(line)
            info, data = event["info"], event["data"]
        except (ValueError, KeyError, TypeError):
            errors.append(line.rstrip())
            continue
        if info["level"] == "error":
            errors.append(info["msg"])
        if info["name"] == "JinjaLogWarning":
            start = "\r\033[K" if sys.stderr.isatty() else ""
            click.echo(f"{start}Warning: {data['msg']}", err=True)
        if info["name"] == "LogStartLine":
            finished += 1
            percent = 100 * finished // (data["total"] + 1)
            if sys.stderr.isatty() or percent // 10 > shown:
                shown = percent // 10
                _show(percent, data["node_info"]["node_name"])
        if info["name"] == "Note" and data["msg"].startswith(MARK):
            _show(percent, data["msg"].removeprefix(MARK))
    click.echo("\r\033[K" if sys.stderr.isatty() else "", nl=False, err=True)
    return errors


def _show(percent: int, step: str) -> None:
    """A terminal has one line, which is written over and must not wrap."""
    status = f"Building {percent:2}%  {step}"
    if sys.stderr.isatty():
        width = shutil.get_terminal_size().columns - 1
        click.echo(f"\r{status[:width]}\033[K", nl=False, err=True)
    else:
        click.echo(status, err=True)


def _findings(listed: Path) -> list[str]:
    """The failed tests that report on the user's data. Any other failure is a failed build."""
    failed = json.loads(listed.read_bytes())
    failures = [
        _explain(node["name"], node["message"]) for node in failed if not node["is_finding"]
    ]
    if failures:
        raise InputError("\n".join(dict.fromkeys(failures)))
    return sorted(node["name"] for node in failed)


def _explain(node: str, message: str) -> str:
    if "Traceback" not in message and (stated := _STATED_PROBLEM.search(message)):
        return stated[1].strip()
    last_line = message.strip().rpartition("\n")[2].strip() if "Traceback" in message else message
    return f"{node} failed: {' '.join(last_line.split())}"
