"""The route and warning marts, built by dbt."""

import pandas as pd
import pytest
from churn.churn_inputs import AS_OF


def test_planted_silence_gives_its_route_and_both_warnings(observed):
    routes = observed.query("from churn__warning_horizons where segment = 'planted'").set_index(
        "route"
    )
    assert routes.lost.to_dict() == {"Fading": 80, "Steady": 80, "All routes": 160}
    assert routes.warned_share.to_dict() == {"Fading": 1, "Steady": 0, "All routes": 0.5}
    # A weekly visit counts double, so the fourth silent week is the first past a deviance of 12.
    fading = routes.loc["Fading"]
    assert (fading.median_hindsight_weeks, fading.median_warning_weeks) == (20, 17)
    assert routes.false_alarm_rate["Steady"] == 0


def test_current_customers_get_their_route_s_warning_and_their_own_onset(observed):
    outlook = observed.query("""
        select distinct likely_route, route_warning_weeks, is_deteriorating, deteriorated_on
        from main_internal.churn_outlook join main_internal.churn_spells using (customer_key)
        where segment = 'planted' order by all
    """)
    assert outlook.iloc[:, :3].to_numpy().tolist() == [["Fading", 17, True], ["Steady", 0, False]]
    assert outlook.deteriorated_on[0] == AS_OF - pd.Timedelta(days=20 * 7 - 1)


def test_a_profile_shows_the_silence(observed):
    profile = observed.query("""
        from churn__route_profiles
        where segment = 'planted' and route = 'Fading' and measure = 'spend (signal)'
        order by weeks_before
    """)
    assert profile.weekly_mean.tolist() == [0] * 20 + [1] * 4


@pytest.mark.parametrize(
    ("segment", "route", "note"),
    [
        ("alike", "Unclassified", "No stable clustering"),
        ("invoiced", "Unclassified", "No stable clustering"),
        ("all stay", "Unclassified", "nobody was lost"),
        ("few", "Unclassified", "12 whole weeks: 30."),
        ("same week", "Early life", "nobody was lost after 8"),
        ("no activity", "Unclassified", "There is no activity"),
    ],
)
def test_thin_segments_keep_their_customers_and_get_a_note(observed, segment, route, note):
    where = f"where segment = '{segment}'"
    routes = set(observed.query(f"from churn__routes {where}").route)
    assert routes == {route} | ({"Early life"} if segment in ("invoiced", "no activity") else set())
    assert note in " ".join(observed.query(f"from main_internal.churn_route_notes {where}").reason)


def test_with_no_churn_dates_each_table_says_what_it_is_measured_from(online_retail):
    ends = {
        "routes": "last activity",
        "route_profiles": "last activity",
        "warning_horizons": "lapse",
    }
    for mart, end in ends.items():
        labels = online_retail.query(
            f"select distinct basis, measured_back_from from churn__{mart}"
        )
        assert labels.to_numpy().tolist() == [["inferred", end]]
    assert online_retail.query("from churn__routes").customers.sum() == 5852


def test_online_retail_s_routes_are_learnt_from_repeat_buyers_who_lapsed(online_retail):
    routes = online_retail.query("from churn__routes where silhouette is not null")
    assert len(routes) >= 2
    assert routes.lost.min() >= 50
    assert routes.lost.sum() == routes.fitted_customers[0]
    warning = online_retail.query("from churn__warning_horizons where route like 'Frequent%'")
    assert warning.warned_share[0] > 5 * warning.false_alarm_rate[0] > 0
    assert online_retail.query("from churn__scores where route_warning_weeks = 0").empty
    # Those seen only briefly are in early life, unless they may be older than the data.
    brief = online_retail.query("""
        select distinct route, cohort = '2009-12-01' as is_opening from churn__change_points
        join main_internal.stg_customers using (customer_id)
        where route in ('Early life', 'Unclassified') order by all
    """)
    assert brief.to_numpy().tolist() == [["Early life", False], ["Unclassified", True]]


def test_the_demo_s_routes_give_very_different_warning(demo):
    routes = demo.query("from churn__warning_horizons where segment = 'consumer'")
    routes = routes.set_index("route")
    assert routes.median_warning_weeks["Support tickets surge"] <= 2
    assert 6 < routes.median_warning_weeks["Fading"] < routes.median_hindsight_weeks["Fading"]
    assert routes.warned_share["Fading"] > 4 * routes.false_alarm_rate["All routes"]


@pytest.mark.parametrize(("has_sign_ups", "unknown"), [(False, 40), (True, 0)])
def test_customers_there_from_the_start_are_of_unknown_age(
    replay_sql, tmp_path, has_sign_ups, unknown
):
    """40 customers in January, and 5 more in each later month."""
    months = [1] * 40 + [month for month in range(2, 8) for _ in range(5)]
    days = [f"2024-{month:02}-{1 + 11 * n % 28:02}" for n, month in enumerate(months)]
    rows = "".join(f"c{n},{day}\n" for n, day in enumerate(days))
    (tmp_path / "activity.csv").write_text("customer_id,occurred_at\n" + rows)
    (tmp_path / "customers.csv").write_text("customer_id,signed_up_at\n" + rows)
    inputs = ["activity", "customers"] if has_sign_ups else ["activity"]
    built = replay_sql({f"attrition_{name}": str(tmp_path / f"{name}.csv") for name in inputs})
    assert len(built.query("from churn_unknown_ages")) == unknown
