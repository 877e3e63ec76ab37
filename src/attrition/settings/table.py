"""The one row of the model `settings`, from which SQL reads the variables."""

import calendar
from pathlib import Path
from typing import Any

import pyarrow as pa
import yaml

from attrition.errors import InputError
from attrition.settings import PREFIX, Settings
from attrition.settings.plans import Target

_SCHEMA = pa.schema(
    [
        ("grain", pa.string()),
        ("horizon", pa.int32()),
        ("periods_per_year", pa.int32()),
        ("timezone", pa.string()),
        ("currency", pa.string()),
        ("billing", pa.string()),
        ("tenure_unit", pa.string()),
        ("week_start_offset", pa.int32()),
        ("as_of", pa.date32()),
        ("triangle_is_cumulative", pa.bool_()),
        ("max_decay_ratio", pa.float64()),
        *((f"target_{metric}", pa.float64()) for metric in Target.model_fields),
        ("cost_per_customer", pa.float64()),
        ("margin", pa.float64()),
        ("eliminated_state", pa.string()),
        ("max_retirement_gap", pa.float64()),
        ("min_predictions", pa.int32()),
        ("discount_rate", pa.float64()),
        ("churn_history_weeks", pa.int32()),
        ("churn_sample_weeks", pa.int32()),
        ("settings_json", pa.string()),
        ("problem", pa.string()),
    ]
)


def _project_variables(project_dir: str) -> dict[str, Any]:
    """Ours in a dbt_project.yml, global or scoped. dbt gives a variable, but cannot list them."""
    project = yaml.safe_load((Path(project_dir) / "dbt_project.yml").read_bytes())
    everywhere = project.get("vars") or {}
    variables = everywhere | (everywhere.get("attrition") or {})
    return {name: value for name, value in variables.items() if str(name).startswith(PREFIX)}


def _checked(resolved: dict[str, Any], in_file: dict[str, Any]) -> Settings:
    """dbt has resolved every known variable, so the project's file should add none."""
    unasked = {k: v for k, v in in_file.items() if k not in resolved and v is not None}
    for name in unasked:
        if name.removeprefix(PREFIX) in Settings.model_fields:  # as under `dbt retry`
            raise InputError(
                f"{name} was added to dbt_project.yml after the variables were read. "
                "Run `dbt build` again from the start."
            )
    return Settings.from_variables(unasked | resolved)


def settings_table(variables_yaml: str, project_dir: str | None = None) -> pa.Table:
    """One row for SQL to read: the checked settings, or the mistake in `problem`."""
    in_file = _project_variables(project_dir) if project_dir else {}
    try:
        settings = _checked(yaml.safe_load(variables_yaml), in_file)
    except InputError as error:
        return pa.Table.from_pylist([{"problem": str(error)}], _SCHEMA)
    row = settings.model_dump() | {
        "horizon": settings.horizon_periods,
        "periods_per_year": settings.periods_per_year,
        "week_start_offset": getattr(calendar, settings.week_start.upper()),
        "tenure_unit": settings.customers and settings.customers.tenure_unit,
        "triangle_is_cumulative": bool(settings.cohorts and settings.cohorts.cumulative),
        **{f"target_{metric}": goal for metric, goal in settings.target or ()},
        "cost_per_customer": (
            None if settings.input("acquisition_cost") else settings.acquisition_cost
        ),
        "settings_json": settings.model_dump_json(exclude_unset=True),
    }
    return pa.Table.from_pylist([row], _SCHEMA)
