"""What the dbt project declares for both Jinja and Python, as macros that hold YAML."""

from functools import cache
from typing import Any

import jinja2
import yaml

from attrition.project import project_folder


@cache
def declared(macro: str) -> dict[str, Any]:
    """`declared_inputs`, `declared_domains` or `telling_columns`."""
    source = (project_folder() / "macros/inputs" / f"{macro}.sql").read_text("utf-8")
    return dict(yaml.safe_load(getattr(jinja2.Template(source).module, macro)()))
