"""The process that `attrition run` starts: dbt, which ends if that command is killed.

It is given the project's folder, the variables and any options of `dbt build`. It prints a line of
JSON for each event that matters, and leaves the nodes that failed in a file.
"""

import dataclasses
import gc
import json
import os
import sys
import threading
from pathlib import Path
from typing import Any

import yaml

from attrition.cli.parsed_project import parsed_project
from attrition.scratch import exit_with_owner

FAILURES = "failures.json"


def _say(name: str, level: str, message: str, **data: Any) -> None:
    info = {"name": name, "level": level, "msg": message}
    sys.stdout.write(json.dumps({"info": info, "data": data}) + "\n")
    sys.stdout.flush()


def _pass_on(event: Any) -> None:
    """dbt's own JSON log spends seconds on fields that nobody reads."""
    info, data = event.info, event.data
    if info.name == "LogStartLine":
        node = {"node_name": data.node_info.node_name}
        _say(info.name, info.level, "", total=data.total, node_info=node)
    elif info.name in ("JinjaLogWarning", "Note"):
        _say(info.name, info.level, info.msg, msg=data.msg)
    elif info.level == "error":
        _say(info.name, info.level, info.msg)


def _build(scratch: Path, project: str, variables: str, *options: str) -> None:
    from dbt.cli.main import dbtRunner
    from dbt.contracts.graph.manifest import Manifest

    def invoke(*command: str, manifest: Any = None) -> Any:
        outcome = dbtRunner(manifest, [_pass_on]).invoke(
            [
                *(*command, "--project-dir", project, "--profiles-dir", project),
                *("--target-path", str(scratch / "target"), "--log-path", str(scratch)),
                *("--log-level", "none", "--log-level-file", "none", "--no-use-colors"),
                *("--no-write-json", "--no-partial-parse", "--vars", variables),
            ]
        )
        if outcome.result is None:
            sys.exit(str(outcome.exception))
        return outcome.result

    def parse() -> dict[str, Any]:
        """The manifest's public fields. Pickled whole, it comes back with its indexes mixed up."""
        parsed = invoke("parse")
        names = [field.name for field in dataclasses.fields(parsed)]
        return {name: getattr(parsed, name) for name in names if not name.startswith("_")}

    manifest = Manifest(**parsed_project(Path(project), yaml.safe_load(variables), parse))
    gc.freeze()
    gc.enable()
    results = invoke("build", "--exclude-resource-type", "unit_test", *options, manifest=manifest)
    failed = [
        {
            "name": result.node.name,
            "is_finding": result.status == "fail" and "finding" in result.node.tags,
            "message": result.message or "",
        }
        for result in results
        if result.status in ("error", "fail")
    ]
    (scratch / FAILURES).write_text(json.dumps(failed))


if __name__ == "__main__":
    gc.disable()  # until the project is parsed, nearly all that is made is kept
    folders = [Path(os.environ[name]) for name in ("TMPDIR", "ATTRITION_RESULTS")]
    threading.Thread(target=exit_with_owner, args=[folders], daemon=True).start()
    _build(folders[0], *sys.argv[1:])
    os._exit(0)  # the results are published, and the warehouse is not worth closing in order
