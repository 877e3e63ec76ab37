"""The audit's estimates against scipy and pandas, on a pool whose true skills are known."""

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats

RULES = {
    "it's harsh": {"min_n": 5, "below_rate": 0.55},
    "under_half": {"status": "Active", "below_rate": 0.5},
}


@pytest.fixture(scope="module")
def skills():
    return pd.Series(np.random.default_rng(1).beta(22, 18, 1200))


@pytest.fixture(scope="module")
def predictions(skills):
    random = np.random.default_rng(2)
    model_ids = skills.index.repeat(np.ceil(random.lognormal(2.3, 1.2, len(skills))).astype(int))
    days = np.datetime64("2024-01-01") + random.integers(0, 182, len(model_ids))
    days[:2] = ["1900-01-01", "9999-12-31"]
    return pd.DataFrame(
        {
            "model_id": model_ids,
            "created_at": days.astype("datetime64[s]"),
            "hit": (random.random(len(model_ids)) < skills[model_ids].to_numpy()).astype(int),
        }
    )


@pytest.fixture(scope="module")
def built(build, skills, predictions, tmp_path_factory):
    folder = tmp_path_factory.mktemp("statistics")
    predictions.to_csv(folder / "predictions.csv", index_label="prediction_id")
    statuses = pd.Series(np.where(skills > 0.52, "active", "demoted"), name="lifecycle_status")
    statuses.to_csv(folder / "models.csv", index_label="model_id")
    return build(
        {
            "attrition_predictions": str(folder / "predictions.csv"),
            "attrition_models": str(folder / "models.csv"),
            "attrition_retirement_rules": RULES,
            "attrition_max_retirement_gap": 0.01,
        }
    )


@pytest.fixture(scope="module")
def leaderboard(built):
    return built.query("from audit__model_rates order by cast(model_id as integer)")


def wilson(hits, n, level=0.95):
    return stats.binomtest(int(hits), int(n)).proportion_ci(level, method="wilson")


def test_wilson_intervals_match_scipy(built, leaderboard):
    views = [built.query(f"from audit__{name}_rates") for name in ("cohort", "status")]
    rows = pd.concat([leaderboard[:150], *views])
    expected = [wilson(row.hits, row.n) for row in rows.itertuples()]
    np.testing.assert_allclose(rows[["hit_rate_lower", "hit_rate_upper"]], expected, atol=1e-12)


def test_a_limit_that_the_user_sets_fails_the_build_and_hides_no_table(built):
    assert built.status("retirement_gap_is_within_limit") == "fail"
    assert "SKIP=0" in built.output


def test_the_prior_is_the_beta_binomial_fit(built, leaderboard):
    n, hits = leaderboard.n, leaderboard.hits
    rate = hits.sum() / n.sum()
    likeliest = optimize.minimize_scalar(
        lambda k: -stats.betabinom.logpmf(hits, n, k * rate, k * (1 - rate)).sum(), bounds=(1, 500)
    ).x
    found = built.query("from audit__summary").prior_predictions[0]
    assert found == pytest.approx(likeliest, rel=0.03)


def test_shrunk_rates_beat_raw_ones_and_their_intervals_cover(leaderboard, skills):
    def error(rates):
        return np.sqrt(((rates - skills) ** 2).mean())

    covered = skills.between(leaderboard.shrunk_rate_lower, leaderboard.shrunk_rate_upper).mean()
    tops = [
        skills[leaderboard[rank].nsmallest(20).index].mean() for rank in ("raw_rank", "shrunk_rank")
    ]
    assert error(leaderboard.shrunk_rate) < error(leaderboard.hit_rate) / 2
    assert 0.93 < covered < 0.97
    assert tops[1] > tops[0] + 0.05


def removed_by(rule, rows, skills):
    records = rows.groupby("model_id").hit.agg(["size", "sum", "mean"])
    if rule == "surely_under_pool":
        pairs = records[["sum", "size"]].apply(tuple, axis=1)
        uppers = pairs.map({pair: wilson(*pair).high for pair in set(pairs)})
        return records[uppers < rows.hit.mean()]
    if rule == "under_half":
        return records[(records["mean"] < 0.5) & (skills[records.index] > 0.52)]
    return records[(records["size"] >= 5) & (records["mean"] < 0.55)]


def lift(rows, removed):
    return rows.hit[~rows.model_id.isin(removed.index)].mean() - rows.hit.mean()


@pytest.mark.parametrize("rule", [*RULES, "surely_under_pool"])
def test_what_a_rule_removes_today(built, predictions, skills, rule):
    removed = removed_by(rule, predictions, skills)
    found = built.query("from audit__retirement_rules").set_index("rule").loc[rule]
    expected = {
        "models_removed": len(removed),
        "removed_hits": removed["sum"].sum(),
        "lift": lift(predictions, removed),
        "evidence_lost": removed["size"].sum() / len(predictions),
        "thin_share": (removed["size"] < 20).mean(),
    }
    assert found[list(expected)].to_dict() == pytest.approx(expected)


@pytest.mark.parametrize("rule", ["it's harsh", "surely_under_pool"])
def test_a_replay_sees_the_past_and_is_scored_on_the_next_month(built, predictions, skills, rule):
    replays = built.query("from audit__rule_replays").query("rule == @rule")
    assert len(replays) == 7  # six real months and the stray one after them
    months = predictions.created_at.dt.to_period("M")
    gains = []
    for replay in replays.itertuples():
        month = replay.replayed_on.to_period("M")
        before, after = predictions[months < month], predictions[months == month]
        removed = removed_by(rule, before, skills)
        expected = (len(removed), lift(before, removed), lift(after, removed))
        found = (replay.models_removed, replay.published_lift, replay.later_lift)
        assert found == pytest.approx(expected, nan_ok=True)
        gains.append((lift(after, removed), len(after)))
    gains = pd.DataFrame(gains).dropna()
    total = built.query("from audit__retirement_rules").set_index("rule").loc[rule]
    assert total.replay_lift == pytest.approx(np.average(gains[0], weights=gains[1]))
    assert total.verdict == "improves"


@pytest.fixture(scope="module")
def alike(replay_sql, tmp_path_factory):
    """Equal models, with ties, in 2,000 thin months. Statuses owe nothing to the records."""
    random = np.random.default_rng(4)
    months = np.arange(2000).repeat(random.integers(2, 40, 2000))
    folder = tmp_path_factory.mktemp("alike")
    pd.DataFrame(
        {
            "model_id": random.integers(0, 300, len(months)),
            "created_at": (np.datetime64("1850-01") + months).astype("datetime64[s]"),
            "hit": random.choice([0, 0.5, 1], len(months), p=[0.4, 0.05, 0.55]),
        }
    ).to_csv(folder / "predictions.csv", index_label="prediction_id")
    statuses = pd.Series(["active", "active", "demoted"] * 100, name="lifecycle_status")
    statuses.to_csv(folder / "models.csv", index_label="model_id")
    variables = {f"attrition_{n}": str(folder / f"{n}.csv") for n in ("predictions", "models")}
    return replay_sql(variables | {"attrition_max_retirement_gap": 0})


def test_noise_in_thin_months_does_not_trip_the_monitor(alike):
    months = alike.query("from audit__retirement_gap where live_n between 1 and n - 1")
    covered = ((months.gap_lower <= 0) & (months.gap_upper >= 0)).mean()
    assert (months.gap > 0.03).mean() > 0.25
    assert months.is_over_limit.sum() <= stats.binom.ppf(0.99, len(months), stats.norm.sf(3))
    assert 0.93 < covered < 0.98


def test_among_equals_rules_lift_only_the_published_rate(alike):
    rule = alike.query("from audit__retirement_rules where rule = 'under_pool_after_50'").iloc[0]
    assert rule.lift > 0.02
    assert rule.verdict == "no_clear_effect"
    rates = alike.query("from audit__model_rates")
    assert rates.shrunk_rate.std() < rates.hit_rate.std() / 5
