import re
from datetime import date

import pytest
import yaml
from builds import PROJECT

from attrition.declarations import declared
from attrition.errors import InputError
from attrition.settings import Settings
from attrition.settings.table import settings_table


@pytest.mark.parametrize(("grain", "periods"), [("week", 52), ("Month", 12), ("year", 1)])
def test_the_horizon_is_a_year_at_any_grain(grain, periods):
    assert Settings.from_variables({"attrition_grain": grain}).horizon_periods == periods


def test_settings_survive_the_trip_through_their_table():
    variables = {
        "attrition_activity": {"path": "it's {{ here }}.csv", "columns": {"revenue": 2024}},
        "attrition_customers": "customers.csv",
        "attrition_as_of": date(2024, 2, 29),
        "attrition_timezone": "europe/berlin",
    }
    settings = Settings.from_table(settings_table(yaml.safe_dump(variables)))
    assert settings == Settings.from_variables(variables)
    assert settings.activity.columns == {"revenue": "2024"}
    assert settings.customers.path == "customers.csv"
    assert settings.timezone == "Europe/Berlin"


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"attrition_activty": "a.csv"}, "attrition_activty is not a known .* attrition_activity?"),
        ({"attrition_activity": {"pth": "a.csv"}}, "attrition_activity: pth .* Did you mean path"),
        ({"attrition_activity": {}}, "exactly one of path"),
        ({"attrition_activity": {"path": "a", "signals": "x"}}, "signals: .* list, but it is 'x'"),
        ({"attrition_activity": {"path": "a", "encoding": "x"}}, "'x' is not an encoding"),
        ({"attrition_grain": "day"}, "attrition_grain: .*'week', 'month', 'quarter' or 'year'"),
        ({"attrition_as_of": "30/06/2011"}, "attrition_as_of: .*30/06/2011"),
        ({"vars": {"attrition_grain": "week"}}, "vars is not a variable"),
        ({"attrition_activity": ["a.csv", "b.csv"]}, "one path or glob"),
        ({"attrition_timezone": "Europe/Berln"}, "Did you mean Europe/Berlin"),
        ({"attrition_horizon": 0}, "attrition_horizon: "),
        ({"attrition_activity": {"path": "a", "signals": list(range(51))}}, "the limit is 50"),
        ({"attrition_horizon": 365}, "counts months, and the limit is 120"),
        ({"attrition_exchange_rates": {"EUR": 1.1}}, "rates needs attrition_activity"),
        ({"attrition_predictions": "p.csv"}, "need attrition_models"),
    ],
)
def test_a_mistake_is_named(variables, message):
    with pytest.raises(InputError, match=message):
        Settings.from_variables(variables)


def test_dbt_is_asked_for_every_variable():
    asked = re.findall(r"'(\w+)',", (PROJECT / "macros/inputs/setting_names.sql").read_text())
    assert sorted([*declared("declared_inputs"), *asked]) == sorted(Settings.model_fields)


@pytest.mark.parametrize(
    "block", ["{attrition_grian: week}", "{attrition: {attrition_grian: week}}"]
)
def test_a_misspelt_variable_in_the_project_file_is_named(tmp_path, block):
    (tmp_path / "dbt_project.yml").write_text(f"vars: {block}")
    [row] = settings_table("{}", str(tmp_path)).to_pylist()
    assert "Did you mean attrition_grain?" in row["problem"]


def test_the_project_file_changes_nothing_that_dbt_has_resolved(tmp_path):
    (tmp_path / "dbt_project.yml").write_text(
        "vars: {own: 1, shop: {attrition_x: 1}, attrition_grain: '{{x}}', attrition_horizon: 3}"
    )
    resolved = "{attrition_grain: week, attrition_horizon: null}"
    [row] = settings_table(resolved, str(tmp_path)).to_pylist()
    assert (row["problem"], row["grain"], row["horizon"]) == (None, "week", 52)


def test_a_variable_that_was_mended_before_a_retry_is_not_ignored(tmp_path):
    (tmp_path / "dbt_project.yml").write_text("vars: {attrition_grain: week}")
    [row] = settings_table("{}", str(tmp_path)).to_pylist()
    assert "attrition_grain was added to dbt_project.yml" in row["problem"]
