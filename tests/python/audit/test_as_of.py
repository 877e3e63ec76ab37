import pandas as pd
import pytest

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
    return {name: table.to_pandas() for name, table in vars(simulate_pool(5)).items()}


@pytest.fixture(scope="module")
def pool_then(pool):
    ledger = pool["ledger"][pd.to_datetime(pool["ledger"]["at"]) < CUT]
    models = ledger.groupby("model_id").to_state.last().rename("lifecycle_status").reset_index()
    return {
        "predictions": pool["predictions"][pool["predictions"].created_at < CUT],
        "models": models[models.lifecycle_status != "hard_deleted"],
        "ledger": ledger,
    }


@pytest.fixture(scope="module")
def past(build, pool, tmp_path_factory):
    repeated = {name: pd.concat([rows, rows[:REPEATS]]) for name, rows in pool.items()}
    return build(
        as_inputs(tmp_path_factory.mktemp("past"), **repeated) | {"attrition_as_of": AS_OF}
    )


@pytest.fixture(scope="module")
def cut(build, pool_then, tmp_path_factory):
    return build(as_inputs(tmp_path_factory.mktemp("cut"), **pool_then))


@pytest.mark.parametrize(
    "table", ["audit__cohort_rates", "audit__status_rates", "audit__retirement_gap", "run__notes"]
)
def test_a_past_date_equals_the_files_cut_there(past, cut, table):
    assert (past.returncode, cut.returncode) == (0, 0)
    query = f"select * from {table} order by all"
    pd.testing.assert_frame_equal(past.query(query), cut.query(query), check_exact=True)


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
    return build(inputs | {"attrition_as_of": "2024-02-16"})


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ("stg_predictions", 'rows that disagree for prediction_id "p1"'),
        ("stg_models", 'state "shadow_mode" has no class'),
        ("audit_clock", "more than a month past the last row of every input (2024-01-15)"),
    ],
)
def test_bad_input_stops_the_audit_with_its_cause(refused, model, message):
    assert refused.status(model) == "error"
    assert message in refused.output
    assert refused.status("audit__cohort_rates") == "skipped"
