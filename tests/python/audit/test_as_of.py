import pandas as pd
import pytest

from attrition.simulate.demo import DEMO_SEED
from attrition.simulate.pool import simulate_pool

# A review day, so that some entries fall on the last day that counts.
AS_OF = "2024-07-01"
CUT = pd.Timestamp("2024-07-02")
LIVE = ["incubating", "evolving", "active"]
REPEATS = 5


def as_inputs(folder, **frames):
    for name, frame in frames.items():
        frame.to_csv(folder / f"{name}.csv", index=False)
    return {f"attrition_{name}": {"path": str(folder / f"{name}.csv")} for name in frames}


@pytest.fixture(scope="module")
def pool():
    return {name: table.to_pandas() for name, table in vars(simulate_pool(DEMO_SEED)).items()}


@pytest.fixture(scope="module")
def pool_then(pool):
    ledger = pool["ledger"][pd.to_datetime(pool["ledger"]["at"]) < CUT]
    models = ledger.groupby("model_id").to_state.last().rename("lifecycle_status").reset_index()
    models = models.merge(pool["models"][["model_id", "parent_id"]], how="left")
    return {
        "predictions": pool["predictions"][pool["predictions"].created_at < CUT],
        "models": models[models.lifecycle_status != "hard_deleted"],
        "ledger": ledger,
    }


@pytest.fixture(scope="module")
def past(build, pool, tmp_path_factory):
    repeated = {name: pd.concat([rows, rows[:REPEATS]]) for name, rows in pool.items()}
    # Rows that disagree, but only after the as-of date, must not stop the audit.
    repeated["predictions"].iloc[[-REPEATS - 1, -REPEATS - 2], 0] = "1"
    return build(
        as_inputs(tmp_path_factory.mktemp("past"), **repeated) | {"attrition_as_of": AS_OF}
    )


@pytest.fixture(scope="module")
def cut(replay_sql, pool_then, tmp_path_factory):
    return replay_sql(as_inputs(tmp_path_factory.mktemp("cut"), **pool_then))


def test_a_past_date_equals_the_files_cut_there(past, cut):
    assert past.returncode == 0, past.output
    assert past.query("from run__notes").empty
    assert cut.query("from audit_notes").empty
    for table in [mart for mart in past.marts() if mart.startswith("audit__")]:
        query = f"select * from {table} order by all"
        pd.testing.assert_frame_equal(
            past.query(query), cut.query(query), check_exact=True, obj=table
        )


def test_later_retirements_change_no_earlier_month(cut, demo):
    for table, month in (("point_in_time", "month"), ("rule_replays", "replayed_on")):
        query = f"from audit__{table} where {month} < '{AS_OF}' order by all"
        assert len(cut.query(query)) >= 6
        pd.testing.assert_frame_equal(demo.query(query), cut.query(query), check_exact=True)
    live_only = "select live_only_rate from audit__retirement_gap order by month limit 6"
    assert not demo.query(live_only).equals(cut.query(live_only))


def test_past_rates_match_pandas(past, pool, pool_then):
    graded = pool_then["predictions"].dropna(subset="hit")

    def live_hits(models):
        live = models.model_id[models.lifecycle_status.isin(LIVE)]
        return graded.hit[graded.model_id.isin(live)].astype(float)

    then, today = live_hits(pool_then["models"]), live_hits(pool["models"])
    found = past.query("select n, hits from audit__cohort_rates where cohort_view = 'live_only'")
    assert found.iloc[0].tolist() == [len(then), then.sum()]
    assert len(then) != len(today)


def test_every_row_is_used_or_set_aside(past, pool, pool_then):
    rows = past.query("select * from inputs__reconciliation")
    assert rows.groupby("input").row_count.sum().to_dict() == {
        name: len(frame) + REPEATS for name, frame in pool.items()
    }
    predictions = rows[rows.input == "predictions"]
    used = predictions[predictions.status == "used"].row_count.sum()
    assert used == pool_then["predictions"].hit.count()
    assert rows[rows.reason == "duplicate"].row_count.tolist() == [REPEATS] * 3


@pytest.fixture(scope="module")
def refused(build, tmp_path_factory):
    predictions = pd.DataFrame(
        {"prediction_id": "p1", "model_id": 1, "created_at": "2024-01-15", "hit": [True, False]}
    )
    models = pd.DataFrame({"model_id": [1], "lifecycle_status": ["Shadow Mode"]})
    inputs = as_inputs(tmp_path_factory.mktemp("refused"), predictions=predictions, models=models)
    rules = {"mine": {"status": "demotd"}}
    return build(inputs | {"attrition_as_of": "2024-02-16", "attrition_retirement_rules": rules})


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ("stg_predictions", 'rows that disagree for prediction_id "p1"'),
        ("stg_models", 'state "shadow_mode" has no class'),
        ("audit_clock", "more than a month past the last row of every input (2024-01-15)"),
        ("audit_rules", 'rule "mine" names "demotd"'),
    ],
)
def test_bad_input_stops_the_audit_with_its_cause(refused, model, message):
    assert refused.status(model) == "error"
    assert message in refused.output
    assert refused.status("audit__cohort_rates") == "skipped"
