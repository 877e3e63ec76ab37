"""Applies a policy to the attached database `private`, and leaves the result in the current one."""

from dataclasses import dataclass, field

import duckdb

from attrition.disclose.policy import Policy, Rule
from attrition.disclose.pseudonyms import Pseudonyms
from attrition.errors import InputError
from attrition.sql_text import identifier, literal

_NOTE = (
    "This copy follows a disclosure policy. Tables, columns and notes may be withheld, figures "
    "rounded and names replaced, so what is absent here may exist in the full results."
)
_COMMENTS = {
    "allow": "As measured",
    "round_down": "Rounded down",
    "round_up": "Rounded up",
    "year": "The year alone",
    "pseudonym": "Names that the policy does not know are pseudonyms",
    "filter": "Rows with other values are withheld",
}


@dataclass
class Release:
    tables: list[str] = field(default_factory=list)
    withheld_tables: list[str] = field(default_factory=list)
    withheld_columns: int = 0
    unknown_columns: dict[str, list[str]] = field(default_factory=dict)
    report_faults: list[str] = field(default_factory=list)


def release(db: duckdb.DuckDBPyConnection, policy: Policy, pseudonyms: Pseudonyms) -> Release:
    # It records each name, so DuckDB must not call it ahead of need.
    db.create_function("pseudonym", pseudonyms.of, side_effects=True)
    outcome = Release()
    for table, columns in db.sql(
        "select table_name, list(column_name order by column_index) from duckdb_columns() "
        "where database_name = 'private' and schema_name = 'main' group by all order by all"
    ).fetchall():
        known = [policy[table, column] for column in columns if (table, column) in policy]
        rules = [rule for rule in known if rule.treatment != "withhold"]
        if unknown := [column for column in columns if (table, column) not in policy]:
            outcome.unknown_columns[table] = unknown
        if rules and _keeps_its_meaning(db, table, columns, policy):
            _create(db, table, rules)
            outcome.tables.append(table)
            outcome.withheld_columns += len(columns) - len(rules)
        else:
            outcome.withheld_tables.append(table)
    if not outcome.tables:
        raise InputError("the policy allows no column of these results.")
    _add_note(db, outcome)
    return outcome


def _keeps_its_meaning(
    db: duckdb.DuckDBPyConnection, table: str, columns: list[str], policy: Policy
) -> bool:
    """False if the rows may not be those that the policy was written for.

    An unknown column that tells rows apart may be a customer, a date or a kind of value.
    """
    rules = [rule for (name, _), rule in policy.items() if name == table]
    if any(rule.treatment == "filter" and rule.column_name not in columns for rule in rules):
        return False
    if all((table, column) in policy for column in columns):
        return True
    keys = [
        identifier(r.column_name) for r in rules if r.holds == "key" and r.column_name in columns
    ]
    return not db.sql(
        f"select 1 from private.main.{identifier(table)} "
        f"group by {', '.join(keys) or '()'} having count(*) > 1 limit 1"
    ).fetchall()


def _create(db: duckdb.DuckDBPyConnection, table: str, rules: list[Rule]) -> None:
    cells = ", ".join(f"{_cell(rule)} as {identifier(_name(rule))}" for rule in rules)
    kept = " and ".join(_is_known(rule) for rule in rules if rule.treatment == "filter") or "true"
    try:
        # Repeated rows would count what was withheld, and the old order would follow real names.
        db.execute(
            f"create table {identifier(table)} as select distinct * from "
            f"(select {cells} from private.main.{identifier(table)} where {kept}) order by all"
        )
    except duckdb.Error as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"the policy's rules for {table} do not fit it: {cause}") from None
    # The marts' own comments are free text, which no policy has read.
    for rule in rules:
        precision = "" if rule.decimals is None else f", to {rule.decimals} decimals"
        comment = literal(f"{_COMMENTS[rule.treatment]}{precision}.")
        db.execute(f"comment on column {identifier(table)}.{identifier(_name(rule))} is {comment}")


def _name(rule: Rule) -> str:
    return f"{rule.column_name}_year" if rule.treatment == "year" else rule.column_name


def _cell(rule: Rule) -> str:
    column = identifier(rule.column_name)
    match rule.treatment:
        case "year":
            return f"year({column})"
        case "pseudonym":
            text = f"cast({column} as varchar)"
            hidden = f"pseudonym({literal(rule.column_name)}, {text})"
            return f"case when {_is_known(rule)} then {text} else {hidden} end"
        case "filter":
            return f"cast({column} as varchar)"
        case "round_down" | "round_up":
            step = f"pow(10, {rule.decimals})"
            outward = "floor" if rule.treatment == "round_down" else "ceil"
            return f"round({outward}({column} * {step}) / {step}, {rule.decimals}) + 0"
        case _:
            return column if rule.decimals is None else f"round({column}, {rule.decimals}) + 0"


def _is_known(rule: Rule) -> str:
    if not rule.known_values:
        return "false"
    text = f"cast({identifier(rule.column_name)} as varchar)"
    return f"regexp_full_match({text}, {literal(rule.known_values)})"


def _add_note(db: duckdb.DuckDBPyConnection, outcome: Release) -> None:
    """Without it, a reader would take a missing caveat or domain for one that does not exist."""
    note = f"select 'disclosure' as part, {literal(_NOTE)} as reason"
    if "run__notes" in outcome.tables:
        note += " union all by name from run__notes"
    else:
        outcome.tables.append("run__notes")
    db.execute(f"create or replace table run__notes as {note} order by all")
