"""A table with a tenure and a yes or no for each customer, and no dates."""

import numpy as np
import pandas as pd
import pytest
from sksurv.nonparametric import kaplan_meier_estimator

from attrition.drafts.configuration import draft_configuration
from attrition.errors import InputError

MONTHLY_HAZARDS = {"monthly": 0.06, "two years": 0.01}


@pytest.fixture(scope="module")
def table():
    random = np.random.default_rng(0)
    contract = random.choice(list(MONTHLY_HAZARDS), 2000)
    life = random.geometric([MONTHLY_HAZARDS[each] for each in contract])
    seen = random.integers(0, 49, len(life))
    rows = {"customer_id": range(len(life)), "contract": contract, "monthly_revenue": 20}
    return pd.DataFrame(rows | {"tenure": np.minimum(life, seen), "churned": life <= seen})


def variables_of(table, folder, **keys):
    table.to_csv(folder / "tenures.csv", index=False)
    return {"attrition_customers": {"path": str(folder / "tenures.csv")} | keys}


def test_it_gives_the_kaplan_meier_curve(replay_sql, table, tmp_path):
    curve = replay_sql(variables_of(table, tmp_path)).query("from churn__survival")
    months, survival, (lower, upper) = kaplan_meier_estimator(
        table.churned, table.tenure, conf_type="log-log"
    )
    assert curve.tenure_months.tolist() == months[1:].tolist()
    expected = np.column_stack([survival, lower, upper])[1:]
    np.testing.assert_allclose(curve[["survival", "survival_lower", "survival_upper"]], expected)


def test_it_gives_scores_and_no_date(build, table, tmp_path):
    built = build(variables_of(table, tmp_path, attributes=["contract"]))
    assert built.returncode == 0, built.output
    scores = built.query("from churn__scores")
    assert len(scores) == (~table.churned).sum()
    contracts = table.contract[scores.customer_id.astype(int)].to_numpy()
    for contract, hazard in MONTHLY_HAZARDS.items():
        found = scores.churn_probability[contracts == contract].mean()
        assert found == pytest.approx(1 - (1 - hazard) ** 3, rel=0.15)
    dated = built.query(
        "select table_name, column_name from duckdb_columns() "
        "where schema_name = 'main' and data_type = 'DATE' and not internal"
    )
    for name, column in dated.itertuples(index=False):
        assert built.query(f"from {name} where {column} is not null").empty, (name, column)


def test_a_level_that_repeats_another_attribute_does_not_take_its_place(
    replay_sql, table, tmp_path
):
    is_monthly = table.contract == "monthly"
    extra = np.where(is_monthly, np.where(table.index % 4, "yes", "no"), "not on two years")
    given = table.assign(backup=extra, contract=table.contract.where(is_monthly, "long"))
    given = given[is_monthly | (table.index % 3 == 0)]
    built = replay_sql(variables_of(given, tmp_path, attributes=["backup", "contract"]))
    listed = built.query("from churn__scores where risk_rank <= 50")
    assert set(listed.reason_1) == {"Contract: monthly"}


def test_a_row_with_no_answer_is_named(replay_sql, table, tmp_path):
    unanswered = table.head(3).assign(churned=["yes", "", "no"])
    with pytest.raises(InputError, match=r"customer 1, in row 3 .* a yes or no"):
        replay_sql(variables_of(unanswered, tmp_path)).query("from churn__survival")


def test_telco_gives_its_published_curve(replay_sql, shared_data):
    variables = draft_configuration([str(shared_data / "telco/customers.csv")]).variables()
    curve = replay_sql(variables).query("from churn__survival").set_index("tenure_months")
    assert curve.survival[[12, 24, 60]].round(4).tolist() == [0.8432, 0.7887, 0.6644]
