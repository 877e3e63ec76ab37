"""Merges a configuration file and the command's options into checked dbt variables."""

import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import yaml

from attrition.errors import InputError
from attrition.inputs.formats.files import find_files
from attrition.settings import PREFIX, Settings
from attrition.settings.input_keys import AS_WRITTEN, LOCATION_KEYS, InputConfig


def gather_variables(
    config: Path | None,
    options: dict[str, str | None],
    inputs: Collection[str],
    drafted: Mapping[str, Any] = {},
) -> dict[str, Any]:
    """`drafted` stands in for a configuration where there is none."""
    variables = read_configuration(config) if config else dict(drafted)
    for name, value in options.items():
        if name == "acquisition_cost" and re.fullmatch(r"-?\d+(\.\d+)?", value or ""):
            variables[PREFIX + name] = float(str(value))
        elif value is not None and name in inputs:
            # A file on the command line replaces the location and keeps the other keys.
            given = variables.get(PREFIX + name)
            kept = given if isinstance(given, dict) and not _are_fixed_rates(name, given) else {}
            kept = {key: setting for key, setting in kept.items() if key not in LOCATION_KEYS}
            variables[PREFIX + name] = kept | {"path": value}
        elif value is not None:
            variables[PREFIX + name] = value
    if options.get("timezone"):
        for keys in variables.values():
            if isinstance(keys, dict) and keys.get("timezone") == AS_WRITTEN:
                del keys["timezone"]  # so that times move to that zone by their offsets

    settings = Settings.from_variables(variables)
    located = {name: value for name, value in settings if isinstance(value, InputConfig)}
    if config and not located:
        raise InputError(f"{config} names no input. `attrition init FILE` drafts one that does.")
    for name, source in located.items():
        if source.ref or source.source:
            raise InputError(
                f"{PREFIX}{name}: ref and source need your own dbt project. Give a path."
            )
        try:
            find_files(source.paths)
        except InputError as error:
            raise InputError(f"{PREFIX}{name}: {error}") from None
    # An input given as bare text becomes a mapping here, in which dbt renders no Jinja.
    checked = settings.model_dump(mode="json", exclude_unset=True)
    return {PREFIX + name: value for name, value in checked.items()}


def _are_fixed_rates(name: str, keys: dict[str, Any]) -> bool:
    return name == "exchange_rates" and keys.keys().isdisjoint(LOCATION_KEYS)


class _UniqueKeyLoader(yaml.SafeLoader):
    """PyYAML keeps the last of two equal keys, which would drop an input without a word."""

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node = super().compose_mapping_node(anchor)
        lines: dict[str, int] = {}
        for key, _ in node.value:
            name, line = str(key.value), key.start_mark.line + 1
            if name in lines:
                raise ValueError(f"it gives {name} twice, on lines {lines[name]} and {line}.")
            lines[name] = line
        return node


def read_configuration(path: Path) -> dict[str, Any]:
    try:
        variables = yaml.load(path.read_bytes(), _UniqueKeyLoader) or {}
    except (yaml.YAMLError, ValueError) as error:
        raise InputError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from None
    if not isinstance(variables, dict):
        raise InputError(f"{path} must hold variables, as in `attrition_activity: orders.csv`.")
    return dict(variables)
