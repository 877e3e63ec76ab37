"""The opening sentences, from marts small enough to check by hand."""

import duckdb
import pytest

from attrition.report import words
from attrition.report.answers import notes, opening_answers
from attrition.report.charts.forecast import totals
from attrition.report.charts.triangle import ready_made_triangle
from attrition.report.marts import Marts

SUMMARY = """
    select 'all' as segment, true as is_all_segments, 'revenue' as metric,
        date '2025-01-01' as first_period, date '2025-12-01' as last_period, 12 as periods,
        0 as new_cohorts, 1200000 as forecast, 999600 as lower, 1504000 as upper,
        54321 as previous, 9 as backtest_origins, 0.0625::double as backtest_wape,
        0.148::double as share_without_customer, 0.2::double as last_three_wape,
        0.1::double as last_year_wape, 12 as backtest_periods, 0.03::double as backtest_sum_error,
        true as has_seen_a_year
"""
AT_RISK = """
    select *, 'inferred' as basis, 0.148::double as revenue_share_without_customer,
        20 as overdue_customers, 3000 as overdue_yearly_revenue
    from (values ('a', 100, 7, 10.2, 5000, 400), ('b', 900, 0, 30.2, 1000, 50))
        as given(segment, customers, lapsed_customers, expected_losses, expected_value,
            revenue_at_risk)
"""


def marts_of(**tables):
    db = duckdb.connect()
    for name, query in {"run__settings": "select 'month' as grain", **tables}.items():
        db.execute(f"create table {name} as {query}")
    return Marts(db)


def answer_from(**tables):
    marts = marts_of(**tables)
    answers = opening_answers(marts)
    assert not marts.faults
    ((_, answer),) = answers
    return answer


def test_the_forecast_takes_the_range_of_all_segments_together():
    part = (
        f"select * replace ('a' as segment, false as is_all_segments, 1 as lower) from ({SUMMARY})"
    )
    assert answer_from(forecast__summary=f"{part} union all {SUMMARY}").text == (
        "The forecast of revenue for the 12 months from Jan 2025 to Dec 2025 is 1.20 million, with "
        "an 80% range of 1.00 million to 1.50 million. In the 12 months before, it was 54,300. "
        "Replayed from 9 past dates, it missed a month's total by 6.2% on average, and the total "
        "of 12 months by 3%. Repeating the last three months missed a month by 20%, and repeating "
        "the year before by 10%. This leaves out revenue with no customer, 14.8% of all past "
        "revenue."
    )


def test_the_headline_is_all_revenue_and_doubts_errors_from_under_a_year():
    total = f"""
        select * replace ('total_revenue' as metric, 1400000 as forecast, false as has_seen_a_year)
        from ({SUMMARY})
    """
    answer = answer_from(forecast__summary=f"{SUMMARY} union all {total}")
    assert (answer.figure, answer.unit) == ("1.40 million", "total revenue, next 12 months")
    assert answer.text.endswith(
        "nothing of the rest of it. It includes revenue with no customer, 14.8% so far."
    )


def test_the_forecast_says_how_many_segments_it_leaves_out():
    part = f"select * replace ('a' as segment, false as is_all_segments) from ({SUMMARY})"
    answer = answer_from(
        forecast__summary=f"{part} union all {SUMMARY} union all "
        f"select * replace ('too new' as segment, 'orders' as metric) from ({part})",
        cohorts__panel="select unnest(['a', 'too new']) as segment",
    )
    assert answer.text.endswith("No forecast could be made in 1 segment.")


def test_with_no_revenue_the_forecast_is_of_customers_in_an_average_period():
    answer = answer_from(
        forecast__summary=f"""
        select * replace (0 as forecast, 0 as previous) from ({SUMMARY}) union all
        select * replace (
            'active_customers' as metric, null as lower, null as backtest_wape,
            0 as backtest_origins, null as share_without_customer
        ) from ({SUMMARY})
        """
    )
    assert "is 100,000 a month, with too little history for a range." in answer.text
    assert answer.text.endswith("It could not be tested on the past.")


@pytest.mark.parametrize(
    ("table", "query", "share"),
    [
        ("forecast__summary", SUMMARY, "share_without_customer"),
        ("churn__revenue_at_risk", AT_RISK, "revenue_share_without_customer"),
    ],
)
def test_no_revenue_headline_appears_without_its_share(table, query, share):
    assert "revenue with no customer, 14.8%" in answer_from(**{table: query}).text
    assert not opening_answers(marts_of(**{table: f"select * exclude ({share}) from ({query})"}))


def test_revenue_at_risk_adds_segments_and_says_whom_it_leaves_out():
    answer = answer_from(
        churn__revenue_at_risk=AT_RISK,
        churn__calibration="select 'a' as segment, unnest([10, 30]) as customers, "
        "unnest([0.5, 0.1]) as predicted, unnest([9, 2]) as lost",
        cohorts__panel="select 'too small' as segment",
    )
    assert answer.text.startswith(
        "40 customers, usually worth 6,000 a year, are overdue; see customers__actions. "
        "Of 1,000 current customers, about 40 are expected to be lost in the next 13 weeks. Churn "
        "is inferred: lost means no activity for 13 weeks. Tested on the last 13 weeks, the scores "
        "expected 8 losses and there were 11. Those expected to be lost would usually spend 450 in "
        "13 weeks. The forecast already allows for such losses. Not counted: 7 customers "
        "already lapsed. No score could be given in 1 segment."
    )
    assert (answer.unit, answer.tags) == ("revenue at usual spending rates", ["inferred churn"])


@pytest.mark.parametrize(
    ("live", "gap", "ending"),
    [
        (0.6, "0.1, 0.05, 0.15", "+10.00 points (95% interval +5.00 to +15.00). Leaving the other "
            "models out flatters the record."),
        (0.4, "-0.1, -0.15, -0.05", "understates the record."),
        (0.51, "0.01, -0.01, 0.03", "That could be chance."),
        (0.51, "0.01, 0, 0.03", "to +3.00)."),
        (0.5, "0, 0, 0", "a gap of +0.00 points."),
        ("null", "null, null, null", "No live model has a graded prediction."),
    ],
)  # fmt: skip
def test_the_gap_is_called_real_only_outside_its_interval(live, gap, ending):
    answer = answer_from(
        audit__summary=f"select columns(*)::double from (values (0.5, {live}, {gap})) "
        "as given(all_cohort_rate, live_only_rate, gap, gap_lower, gap_upper)"
    )
    assert answer.text.startswith("All models together hit 50% of")
    assert answer.text.endswith(ending)


def test_with_nothing_graded_there_is_no_rate():
    summary = "select 0 as n, null as all_cohort_rate, null as live_only_rate, null as gap"
    assert answer_from(audit__summary=summary).figure == "No rate"


def test_kinds_of_violation_are_not_passed_off_as_their_count():
    answer = answer_from(ledger__violations="select 'no_orphan_predictions' as invariant")
    assert answer.text.endswith("fails: missing models that left predictions.")


def test_invariants_are_counted_once_each():
    broken = (
        "select 'no_orphan_predictions' as invariant, range as model_id, null as entry_id, "
        "'' as detail from range({})"
    )
    assert answer_from(ledger__violations=broken.format(0)).figure == "All 3 hold"
    answer = answer_from(ledger__violations=broken.format(1200))
    assert (answer.figure, answer.is_alarming) == ("1 of 3 fails", True)
    assert "missing models that left predictions (1,200)" in answer.text


def test_a_note_shared_by_segments_is_said_once():
    marts = marts_of(
        run__notes="select 'churn' as part, range::text as segment, 'Too few' as reason, "
        "'50 losses' as needed from range(5)"
    )
    assert notes.read(marts) == ["Churn (5 segments): Too few. Needed: 50 losses."]


def test_a_ready_made_triangle_has_no_total_where_a_cell_is_unknown():
    marts = marts_of(
        cohorts__triangle="""
            select 'all' as segment, 'revenue' as metric, make_date(2024, born, 1) as cohort, age,
                make_date(2024, born + age, 1) as period, true as is_complete, value
            from (values (1, 0, 10), (1, 2, 4), (2, 0, 20), (2, 1, 8)) as cells(born, age, value)
        """,
        forecast__summary=SUMMARY,
        forecast__totals="select 'all' as segment, 'revenue' as metric, date '2024-04-01' as "
        "period, 5 as existing_cohorts, 5 as forecast, null as lower, null as upper",
    )
    assert totals.read(marts, "all")["Revenue"].figure["data"][0]["y"] == [10, None, 12]
    cells = ready_made_triangle.read(marts, "all")["Revenue"].figure["data"][0]["z"]
    assert cells == [[10, None, 4], [20, 8]]


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        (words.amount(999_600), "1.00 million"),
        (words.amount(-123_456_789), "-123 million"),
        (words.amount(12.345), "12.3"),
        (words.amount(0), "0"),
        (words.percent(0.0001), "under 0.1%"),
        (words.percent(0.9999), "over 99.9%"),
        (words.percent(1), "100%"),
        (words.percent(0.579, 2), "57.9%"),
        (words.percent(0.57902, 2), "57.90%"),
    ],
)
def test_rounding_keeps_the_meaning(said, expected):
    assert said == expected


def test_a_material_share_of_rows_left_out_is_an_answer():
    def reconciliation(not_kept):
        return f"""
            select 'activity' as input, * from (values
                ('used', 700, 7000), ('no_customer', 90, 500), ('after_as_of', 900, 9000),
                ('not_kept', {not_kept}, {12.5 * not_kept})
            ) as given(reason, row_count, revenue)
        """

    assert answer_from(inputs__reconciliation=reconciliation(200)).text == (
        "These answers leave out 20.2% of the activity's rows, with 25% of its amounts: "
        "200 rows whose status or kind does not count."
    )
    assert not opening_answers(marts_of(inputs__reconciliation=reconciliation(2)))
