import pandas as pd

ONE_LIFE = dict.fromkeys(["owns_from", "owns_until"], pd.NaT)


def test_weeks_count_each_day_once_and_begin_with_the_sign_up(demo):
    customer = {"segment": "all", "customer_id": "a"}
    # The 1st, 8th and 15th share a weekday, and none is later than the week of the sign-up.
    days = pd.to_datetime([f"2024-03-{day:02}" for day in (1, 8, 8, 15, 25, 25, 26, 31)]).date
    revenue = pd.Series([5, 0, 0, 5, 5, 5, -2, 0])
    activity = {"occurred_on": days, "revenue": revenue, "is_refund": revenue < 0}
    tables = {
        "churn_activity": customer | activity | {"signal_1": 1, "signal_2": 0, "signal_3": 0},
        "churn_spells": customer | ONE_LIFE | {"customer_key": [1], "start_week": -3},
        "customer_clock": {"as_of": days[-1:], "months_per_row": pd.array([None], "Int32")},
    }
    weeks = demo.rerun("churn_activity_weeks", **tables).order("week")
    found = weeks.select("week, active_days, signal_1, spend, refunds").fetchall()
    assert found == [(-3, 3, 4, 10, 0), (-1, 2, 4, 10, 2)]


def test_a_row_for_a_whole_month_counts_at_its_end(demo):
    customer = {"segment": "all", "customer_id": "a"}
    *days, as_of = pd.to_datetime(["2024-02-01", "2024-03-01", "2024-03-31"]).date
    activity = {"occurred_on": days, "revenue": 5, "is_refund": False}
    tables = {
        "churn_activity": customer | activity | {"signal_1": 0, "signal_2": 0, "signal_3": 0},
        "churn_spells": customer | ONE_LIFE | {"customer_key": [1], "start_week": -9},
        "customer_clock": {"as_of": [as_of], "months_per_row": 1},
    }
    weeks = demo.rerun("churn_activity_weeks", **tables).order("week")
    assert weeks.select("week").fetchall() == [(-5,), (-1,)]
