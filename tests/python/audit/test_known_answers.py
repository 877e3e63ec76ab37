import pytest

INVARIANTS = (
    "no_orphan_predictions",
    "archived_models_have_archived_at",
    "ledger_verifies_from_genesis",
)


def audit_of(build, folder):
    names = ("predictions", "models")
    return build({f"attrition_{name}": {"path": str(folder / f"{name}.csv")} for name in names})


@pytest.fixture(scope="module")
def model_pool(build, shared_data):
    return audit_of(build, shared_data / "model_pool")


def views(run):
    rows = run.query("select * from audit__cohort_rates").itertuples()
    return {row.cohort_view: (row.hits, row.n, round(100 * row.hit_rate, 2)) for row in rows}


def test_model_pool_rates(model_pool):
    assert views(model_pool) == {
        "all_cohort": (26334, 46160, 57.05),
        "live_only": (19281, 31520, 61.17),
        "retired_cohort": (3931, 8964, 43.85),
    }


def test_model_pool_months(model_pool):
    months = model_pool.query("select * from audit__retirement_gap order by month")
    assert months.n.tolist() == [2735, 2637, 164, 9739, 21824, 9060, 1]
    points = (100 * months[["all_cohort_rate", "live_only_rate", "gap", "retired_share"]])[:6]
    published = [
        [62.30, 62.94, 0.64, 1.50],
        [50.89, 58.94, 8.05, 1.82],
        [62.80, 70.37, 7.57, 32.32],
        [58.51, 62.13, 3.62, 26.43],
        [56.28, 60.85, 4.57, 22.99],
        [57.43, 60.95, 3.52, 13.58],
    ]
    assert points.round(2).to_numpy().tolist() == published


def test_model_pool_statuses_add_up_to_the_gap(model_pool):
    rates = model_pool.query("select * from audit__status_rates").set_index("lifecycle_status")
    counts = rates[["models", "n", "hits"]]
    assert counts.loc["evolving"].tolist() == [2165, 31105, 19001]
    assert counts.loc["archived"].tolist() == [170, 0, 0]
    assert counts.loc["hard_deleted"].tolist() == [525, 4854, 2748]
    parts = 100 * rates.gap_contribution[["eliminated", "demoted", "hard_deleted"]]
    assert parts.round(3).tolist() == [2.767, 0.596, 0.479]
    assert rates.gap_contribution.sum() == pytest.approx(19281 / 31520 - 26334 / 46160, abs=1e-12)


def test_model_pool_sample_sizes_and_lineage(model_pool):
    summary = model_pool.query("from audit__summary").iloc[0]
    assert round(100 * summary.gap, 2) == 4.12
    assert (summary.orphan_predictions, summary.children_of_eliminated) == (4854, 253)
    perfect = model_pool.query("from audit__perfect_records order by band desc")
    assert perfect.expected_perfect.round(1).tolist() == [562.4, 27.6]
    assert perfect.observed_perfect.tolist() == [435, 35]


def test_model_pool_retirements_buy_three_points_with_a_fifth_of_the_evidence(model_pool):
    rule = model_pool.query("from audit__retirement_rules where rule = 'actual_retirements'").iloc[
        0
    ]
    assert (rule.removed_n, rule.removed_hits) == (8964, 3931)
    assert (round(100 * rule.lift, 2), round(100 * rule.evidence_lost, 1)) == (3.18, 19.4)
    assert rule.verdict == "untested"  # with no ledger, no past status is known
    assert rule.isna().replay_lift


def test_model_pool_gap_is_flagged_but_not_in_its_thin_month(model_pool):
    assert model_pool.status("retirement_gap_is_within_limit") == "warn"
    months = model_pool.query("from audit__retirement_gap").set_index("n")
    assert months.is_over_limit[[2637, 164]].tolist() == [True, False]


def test_model_pool_fails_every_invariant(model_pool):
    assert model_pool.returncode != 0
    assert [model_pool.status(name) for name in INVARIANTS] == ["fail"] * 3
    assert "SKIP=0" in model_pool.output
    found = model_pool.query("select * from ledger__violations")
    assert found.orphan_predictions.sum() == 4854
    assert found.violation.value_counts().to_dict() == {
        "orphan_predictions": 525,
        "undated_archive": 170,
        "unrecorded_reactivation": 1185,
        "unrecorded_status": 8789 - 2165 - 24,
    }


def test_model_pool_says_that_statuses_are_todays(model_pool):
    notes = model_pool.query("select reason from run__notes where part = 'audit'")
    assert notes.reason.str.contains("9314 model(s) are today's", regex=False).any()


def test_pollsters_have_ties_and_a_negative_gap(replay_sql, shared_data):
    pollsters = audit_of(replay_sql, shared_data / "pollsters")
    assert pollsters.query("from audit__summary").orphan_predictions.tolist() == [1416]
    assert pollsters.status("retirement_gap_is_within_limit") == "pass"
    found = views(pollsters)
    assert {view: counts[:2] for view, counts in found.items()} == {
        "all_cohort": (9153.5, 11475),
        "live_only": (6759.5, 8511),
        "retired_cohort": (1262.5, 1548),
    }
    assert found["live_only"][2] - found["all_cohort"][2] == pytest.approx(-0.35)
