import pytest

from attrition.cli.variables import gather_variables
from attrition.errors import InputError
from attrition.settings import Settings


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"scenarios": {"a": {"chrun": 0.8}}}, r"scenarios\.a: chrun .* Did you mean churn"),
        ({"scenarios": {"a": {"churn": -0.2}}}, r"scenarios\.a\.churn: -0\.2 is not a multiplier"),
        ({"scenarios": {"a": {"price": 110}}}, r"scenarios\.a\.price: 110 is not a multiplier"),
        ({"scenarios": {"a": {"price": "10%"}}}, r"scenarios\.a\.price: .*'10%'"),
        ({"scenarios": {"a": {"price": True}}}, r"scenarios\.a\.price: give a number"),
        ({"scenarios": {"a": {"churn": float("nan")}}}, r"scenarios\.a\.churn: "),
        ({"scenarios": {"churn": 0.8}}, r"scenarios\.churn: give the levers"),
        ({"scenarios": {"baseline": {"churn": 0.8}}}, r"scenarios\.baseline: that name is kept"),
        ({"scenarios": {"a": {"new_customers": [5, -1]}}}, r"scenarios\.a\.new_customers\.1: "),
        ({"scenarios": {"a": {"new_customers": [5] * 13}}}, "lists 13 months, and the forecast"),
        ({"scenarios": {"a": {"new_customers": {"May": 5}}}}, "'May' is not a period's first day"),
        ({"scenarios": {"a": {"new_customers": {"2025-01-15": 5}}}}, "first day of a month"),
        (
            {"scenarios": {"a": {"new_customers": {"2025-02": 5}}}, "grain": "quarter"},
            "2025-02-01, which is not the first day of a quarter",
        ),
        ({"target": 5}, "target: say what it is a target for"),
        ({"target": {}}, "target: give a figure"),
        ({"target": {"revenue": 0}}, r"target\.revenue: "),
        ({"target": {"customers": 5}}, "target: customers .* Did you mean active_customers"),
        ({"acquisition_cost": -5}, "acquisition_cost: .* but it is -5"),
        ({"acquisition_cost": {"google": 50}}, "acquisition_cost: google is not a known"),
        ({"margin": 60}, r"margin: 60 is not a share .* 0\.6"),
        ({"breakdowns": ["a", "a"]}, "breakdowns: list each column once"),
        ({"activity": None, "customers": "c.csv", "target": {"mrr": 1}}, "target needs attrition_"),
        (
            {"activity": None, "cohorts": "c.csv", "scenarios": {"a": {"new_customers": 1}}},
            r"scenarios\.a: attrition_cohorts counts no new customers",
        ),
    ],
)
def test_a_mistake_is_named(variables, message):
    given = {f"attrition_{name}": value for name, value in ({"activity": "a"} | variables).items()}
    with pytest.raises(InputError, match=message):
        Settings.from_variables(given)


def test_a_cost_on_the_command_line_may_be_a_number():
    variables = gather_variables(None, {"acquisition_cost": "12.5"}, ["acquisition_cost"])
    assert variables == {"attrition_acquisition_cost": 12.5}


@pytest.mark.parametrize(
    ("variables", "spend", "message"),
    [
        ({}, "2024-01,-5", "acquisition_cost: the spend in row 2 of .* is negative"),
        ({}, "2014-01,5", "acquisition_cost: its spend, dated 2014-01-01 .* covers no whole"),
        ({}, "2024-01,lots", "acquisition_cost: column spend has 'lots'"),
        ({"breakdowns": "Contry"}, "", "'Contry' for attrition_breakdowns.* mean Country"),
        ({"breakdowns": "Status"}, "", "Status"),  # still asks which of its rows count
        (
            {"scenarios": {"budget": {"new_customers": {"2023-05": 5}}}},
            "",
            r"scenarios\.budget: new_customers gives none .* begin on 2024-03-01",
        ),
    ],
)
def test_a_mistake_that_the_data_shows_stops_what_every_fit_reads(
    replay_sql, tmp_path, variables, spend, message
):
    status = "Failed" if variables.get("breakdowns") == "Status" else "Paid"
    orders = "customer_id,occurred_at,revenue,Country,Status\n"
    orders += f"a,2024-01-05,1,UK,Paid\nb,2024-01-09,1,UK,{status}\na,2024-02-29,1,UK,Paid\n"
    (tmp_path / "orders.csv").write_text(orders)
    (tmp_path / "spend.csv").write_text(f"period,spend\n{spend}\n")
    variables = variables | {"activity": str(tmp_path / "orders.csv")}
    variables["acquisition_cost"] = str(tmp_path / "spend.csv") if spend else None
    replay = replay_sql({f"attrition_{name}": value for name, value in variables.items()})
    with pytest.raises(InputError, match=message):
        replay.query("from stg_activity")
