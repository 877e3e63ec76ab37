"""The semantic layer's definitions, evaluated on the demo against the marts' own rates."""

import json

import pytest


@pytest.fixture(scope="module")
def manifest(demo):
    return json.loads((demo.folder / "target/manifest.json").read_text())


def evaluate(demo, manifest, metric, where):
    measures = {
        measure["name"]: f"select {measure['agg']}({measure['expr']}) "
        f"from {model['node_relation']['alias']} where {where}"
        for model in manifest["semantic_models"].values()
        for measure in model["measures"]
    }
    parameters = manifest["metrics"][f"metric.attrition.{metric}"]["type_params"]
    if parameters["measure"]:
        return demo.query(measures[parameters["measure"]["name"]]).iloc[0, 0]
    numerator, denominator = (
        evaluate(demo, manifest, parameters[part]["name"], where)
        for part in ("numerator", "denominator")
    )
    return numerator / denominator


LAST = "segment = (select min(segment) from cohorts__panel) and period = ({})".format(
    "select max(period) from cohorts__panel where is_complete"
)
OLDEST = (
    f"{LAST} and cohort = (select min(cohort) from cohorts__panel where {LAST} and revenue > 0)"
)
THIRD = "segment = (select min(segment) from cohorts__panel) and age = 3"
YEAR = " and lookback_periods = 12"


@pytest.mark.parametrize(
    ("metric", "where", "expected"),
    [
        ("all_cohort_hit_rate", "true", "all_cohort_rate from audit__summary where {}"),
        ("live_only_hit_rate", "true", "live_only_rate from audit__summary where {}"),
        ("cohort_retention", THIRD, "retention_on from cohorts__retention_curves where {}"),
        ("period_retention", LAST, "retention_rate from cohorts__growth_accounting where {}"),
        ("conversion_rate", OLDEST, "conversion_rate from cohorts__panel where {}"),
        ("revenue_per_payer", OLDEST, "revenue_per_payer from cohorts__panel where {}"),
        *[
            (rate, LAST, rate + " from cohorts__revenue_retention where {}" + YEAR)
            for rate in ("net_revenue_retention", "gross_revenue_retention")
        ],
        ("expected_churn_rate", "true", "avg(churn_probability) from churn__scores where {}"),
    ],
)
def test_a_rate_is_the_ratio_of_its_summed_parts(demo, manifest, metric, where, expected):
    in_mart = demo.query("select " + expected.format(where)).iloc[0, 0]
    assert evaluate(demo, manifest, metric, where) == pytest.approx(in_mart, rel=1e-9)


def test_the_live_only_rate_is_saved_only_with_its_twin(manifest):
    queries = [query["query_params"]["metrics"] for query in manifest["saved_queries"].values()]
    live = [metrics for metrics in queries if "live_only_hit_rate" in metrics]
    assert live
    assert all("all_cohort_hit_rate" in metrics for metrics in live)
