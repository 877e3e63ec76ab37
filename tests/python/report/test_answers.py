"""The report's sentences, from marts small enough to check by hand."""

import duckdb
import pytest

from attrition.report import answers, briefing, findings, words
from attrition.report.charts import audit, churn, cohorts, forecast, methods, plans, routes
from attrition.report.charts.triangle import ready_made_triangle
from attrition.report.marts import Marts
from attrition.report.measures import silent_measures
from attrition.report.notes import left_out, notes

SUMMARY = """
    select 'all' as segment, true as is_all_segments, 'revenue' as metric,
        date '2025-01-01' as first_period, date '2025-12-01' as last_period, 12 as periods,
        900000 as existing_cohorts, 300000 as new_cohorts, 0 as without_customer,
        1200000 as forecast, 999600 as lower, 1504000 as upper, 960000 as previous,
        1 as last_period_forecast, 1 as last_period_lower, 1 as last_period_upper,
        9 as backtest_origins, 0.062::double as backtest_wape, 0::double as backtest_bias,
        0::double as share_without_customer, 0.2::double as last_three_wape,
        0.1::double as last_year_wape, 12 as backtest_periods, true as has_seen_a_year
"""
AT_RISK = """
    select *, 'observed' as basis, 20 as overdue_customers, 3000 as overdue_yearly_revenue
    from (values ('a', 100, 10.2::double, 400), ('b', 900, 30.2, 50))
        as given(segment, customers, expected_losses, revenue_at_risk)
"""
# Two years of one cohort. Month n brings 100 n, and all ten customers order once and pay.
PANEL = """
    select 'all' as segment, date '2023-01-01' as cohort, range::int as age,
        (cohort + to_months(age))::date as period, true as is_complete, false as is_opening_cohort,
        10 as cohort_size, 10 as active_customers, 10 as paying_customers, 10 as orders,
        100 * (age + 1) as revenue, null::double as mrr
    from range(24)
"""


def marts_of(**tables):
    db = duckdb.connect()
    settings = "select 'month' as grain, 'GBP' as currency, date '2024-12-31' as as_of"
    for name, query in {"run__settings": settings, **tables}.items():
        db.execute(f"create table {name} as {query}")
    return Marts(db)


def changed(query, changes):
    return f"select * replace ({changes}) from ({query})"


def answer_from(**tables):
    marts = marts_of(**tables)
    (answer,) = answers.read_answers(answers.BUSINESS + answers.AUDIT, marts).values()
    assert not marts.faults
    return answer


def test_the_forecast_takes_the_range_of_all_segments_together():
    part = changed(SUMMARY, "'a' as segment, false as is_all_segments, 1 as lower")
    assert answer_from(forecast__summary=f"{part} union all {SUMMARY}").said == (
        "Revenue ahead, Jan 2025 to Dec 2025: £1.20 million, up 25% on the 12 months before "
        "(£960,000). There are 8 chances in 10 that it will be between £1.00 million and "
        "£1.50 million. Close so far: past forecasts missed a month's figure by 6%."
    )


def test_the_headline_is_all_revenue_and_doubts_errors_from_under_a_year():
    total = changed(
        SUMMARY,
        "'total_revenue' as metric, 1400000 as forecast, 200000 as without_customer, "
        "false as has_seen_a_year",
    )
    answer = answer_from(forecast__summary=f"{SUMMARY} union all {total}")
    assert answer.figure == "£1.40 million"
    assert answer.caveat == (
        "Too early to tell: the data covers under a year. "
        "It includes sales with no customer's name."
    )


def test_the_forecast_says_how_many_segments_it_leaves_out():
    answer = answer_from(
        forecast__summary=SUMMARY,
        forecast__totals="from (values ('a', 'revenue'), ('too new', 'orders')) t(segment, metric)",
    )
    assert answer.caveat.endswith("No forecast could be made in 1 segment.")


def test_with_no_revenue_the_forecast_is_of_customers_in_an_average_period():
    customers = changed(
        SUMMARY,
        "'active_customers' as metric, null as lower, null as backtest_wape, 0 as backtest_origins",
    )
    no_revenue = changed(SUMMARY, "0 as forecast, 0 as previous")
    answer = answer_from(forecast__summary=f"{no_revenue} union all {customers}")
    assert answer.title.startswith("Active customers in an average month")
    assert (answer.figure, answer.caveat) == ("100,000", "Untested.")
    assert answer.text == "There is too little history for a range."


def test_a_forecast_of_under_a_year_is_compared_with_the_same_season():
    quarter = changed(SUMMARY, "3 as periods, date '2025-03-01' as last_period, 8400 as forecast")
    answer = answers.forecast.read(marts_of(forecast__summary=quarter, cohorts__panel=PANEL))
    assert answer.change == "up 100% on the same 3 months a year before (£4,200)"


@pytest.mark.parametrize(
    ("changes", "word", "said"),
    [
        ("0.2 as backtest_wape", "Fair so far", "repeating last year did better, missing by 10%."),
        ("0.3 as backtest_wape, -0.3 as backtest_bias", "Rough so far", "mostly run too low."),
        ("4 as backtest_periods", "Close so far", "tested only 4 months ahead."),
    ],
)
def test_the_verdict_follows_the_record(changes, word, said):
    summary = changed(changed(SUMMARY, changes), "backtest_wape::double as backtest_wape")
    verdict = findings.ahead.read(marts_of(forecast__summary=summary)).verdict
    assert verdict.word == word
    assert verdict.record.endswith(said)


def test_revenue_so_far_has_a_caveat_only_if_some_has_no_customer():
    def so_far(**tables):
        return answers.revenue_so_far.read(marts_of(cohorts__panel=PANEL, **tables))

    whole = so_far(forecast__summary=SUMMARY)
    assert (whole.figure, whole.change) == ("£22,200", "up 185% on the year before (£7,800)")
    assert whole.caveat == ""
    assert (
        "14.8%"
        in so_far(
            forecast__summary=changed(SUMMARY, "0.148::double as share_without_customer")
        ).caveat
    )
    rows = (
        "select 'activity' as input, unnest(['used', 'no_customer']) reason, unnest([3, 1]) revenue"
    )
    assert "25%" in so_far(inputs__reconciliation=rows).caveat


def test_customers_at_risk_add_segments_and_say_whom_they_leave_out():
    assert answer_from(
        churn__revenue_at_risk=AT_RISK, churn__routes="select 'too small' as segment"
    ).said == (
        "Expected to leave, the next 13 weeks: 40 of 1,000 current customers. They would usually "
        "spend £450 in that time. It leaves out 1 segment with no scores."
    )


def test_with_no_leaving_dates_a_quiet_quarter_is_not_called_leaving():
    answer = answer_from(churn__revenue_at_risk=changed(AT_RISK, "'inferred' as basis"))
    assert (answer.title, answer.figure) == ("Overdue customers", "40")
    assert "£6,000 a year" in answer.text


@pytest.mark.parametrize(
    ("lost", "word"),
    [((5, 3), "Close so far"), ((9, 2), "Right order, wrong count"), ((2, 6), "Weak so far")],
)
def test_the_lists_are_judged_by_the_last_13_weeks(lost, word):
    marts = marts_of(
        customers__actions="select 'a' segment, 'keep' list, 5 revenue_at_stake, true is_new",
        churn__calibration="select 'a' as segment, unnest([10, 30]) as customers, "
        f"unnest([0.5, 0.1]) as predicted, unnest({list(lost)}) as lost",
    )
    verdict = findings.contact.read(marts).verdict
    assert verdict.word == word
    assert f"8 customers were expected to leave, and {sum(lost)} did." in verdict.record


def test_a_large_count_that_is_a_sixth_out_is_not_called_close():
    marts = marts_of(
        customers__actions="select 'a' segment, 'keep' list, 5 revenue_at_stake, true is_new",
        churn__calibration="select 'a' as segment, 1000 as customers, "
        "unnest([0.6, 0.1]) as predicted, unnest([520, 80]) as lost",
    )
    assert findings.contact.read(marts).verdict.word == "Right order, wrong count"


def test_a_missed_target_says_what_it_would_take():
    marts = marts_of(
        plan__target="select 'revenue' metric, 2000 target, 1500 forecast, 0.04::double chance, "
        "'acquisition_only' verdict, 1.5::double acquisition_needed, 30 new_customers_needed, "
        "null churn_needed, 1800 with_no_churn"
    )
    assert briefing.target.read(marts)[0].text == (
        "The target for revenue is £2,000. The forecast is £1,500, and the chance of reaching it "
        "4%. For an even chance, win 50% more customers (30 in all). If nobody left, it would be "
        "only £1,800."
    )


def test_the_company_has_no_churn_lever_unless_every_segment_has():
    marts = marts_of(
        plan__responses="select *, 'revenue' metric, date '2025-01-01' period, "
        "1 from_new_customers "
        "from (values ('a', 1, 10), ('a', 0.9::double, 11), ('b', 1, 20), ('b', 0.9, null)) "
        "t(segment, churn, forecast)"
    )
    assert plans.levers.read(marts)["revenue"].levers["responses"] == {"0": [[30], [2]]}
    assert set(plans.levers.read(marts, "a")["revenue"].levers["responses"]) == {"0", "-10"}


def test_a_measure_that_says_nothing_is_left_out():
    silent = silent_measures.read(marts_of(cohorts__panel=PANEL))
    assert silent == {"conversion_rate", "paying_customers", "orders", "mrr"}


def test_the_companys_curve_weighs_segments_by_their_customers_and_is_one_line():
    marts = marts_of(
        cohorts__retention_curves="select *, 1 as age, 0.9 as retention_within_year from "
        "(values ('a', 100, 0.5), ('b', 300, 0.1)) t(segment, customers, retention_on)"
    )
    (line,) = cohorts.curves.read(marts)[""].figure["data"]
    assert line["y"] == [0.2]


def test_growth_says_when_it_follows_mrr_and_not_the_bills():
    flows = ", ".join(f"1 as {column}" for column in cohorts._FLOW_COLUMNS)
    marts = marts_of(
        cohorts__growth_accounting="select 'all' segment, date '2024-01-01' period, "
        f"true is_complete, 'recurring' revenue_basis, {flows}"
    )
    assert "spread evenly over its term" in cohorts.growth.read(marts)["revenue"].caption


def test_a_steady_ratio_is_not_called_levelling_off():
    marts = marts_of(
        deep_age__deep_age_diagnostics="select 'all' segment, 'revenue' metric, 1 age, "
        "0.9 median_decay, 1 flattening_age, 0.9::double plateau_decay"
    )
    assert methods.decay.read(marts)["revenue"].caption.endswith("shrinking by 10% a month.")


def test_many_early_losses_are_not_called_few():
    marts = marts_of(
        churn__route_profiles="select 'all' segment, 'Steady' route, 'observed' basis, 'churn' "
        "measured_back_from, 'spend' measure, 1 weeks_before, 2 weekly_mean, false is_lost_only"
    )
    assert (
        "under 50 of the lost had stayed the 12 weeks"
        in routes.route_profiles.read(marts)["Spend"].caption
    )


@pytest.mark.parametrize(
    ("event", "ratio"), [("churn", [2, 1.25, 4]), ("return", [0.5, 0.25, 0.8])]
)
def test_right_of_one_is_always_worse(event, ratio):
    marts = marts_of(
        churn__hazard_ratios="select 'all' segment, 'snapshot' model, 'seats' covariate, "
        f"'observed' basis, '{event}' as event, 2.0::double hazard_ratio, 1.25::double as lower, "
        "4.0::double as upper, 0 p_value, false is_reversal"
    )
    view = churn.hazard_ratios.read(marts)[""]
    assert view.caption.startswith("Right of 1 is worse")
    assert view.figure["data"][0]["x"] == ratio[:1]
    assert view.table["rows"][0][2:5] == ratio


def test_a_failing_check_comes_with_its_fix():
    marts = marts_of(
        ledger__violations="select 'undated_archive' violation, 'm' || range model_id, "
        "'Set archived_at.' detail from range(3)"
    )
    assert audit.fixes.read(marts)[""].table["rows"] == [
        ["Undated archive", 3, "m0", "Set archived_at."]
    ]


@pytest.mark.parametrize(
    ("live", "gap", "ending"),
    [
        (0.6, "0.1, 0.05, 0.15", "Leaving the other models out flatters the record."),
        (0.4, "-0.1, -0.15, -0.05", "understates the record."),
        (0.51, "0.01, -0.01, 0.03", "It could be chance."),
        (0.51, "0.01, 0, 0.03", "alone hit 51%."),
        (0.5, "0, 0, 0", "alone hit 50%."),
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
    assert answer.text == "There are missing models that left predictions."


def test_invariants_are_counted_once_each():
    broken = (
        "select 'no_orphan_predictions' as invariant, range as model_id, null as entry_id, "
        "'' as detail from range({})"
    )
    assert answer_from(ledger__violations=broken.format(0)).figure == "All 3 hold"
    answer = answer_from(ledger__violations=broken.format(1200))
    assert (answer.figure, answer.is_alarming) == ("1 of 3 fails", True)
    assert "missing models that left predictions (1,200)" in answer.text


@pytest.mark.parametrize(
    ("reason", "said"),
    [
        ("'Too few'", "Churn (5 segments): Too few."),
        (
            "'Too few: ' || range || ' seen'",
            "Churn (0): Too few: 0 seen. Likewise in 4 other segments.",
        ),
    ],
)
def test_a_note_shared_by_segments_is_said_once(reason, said):
    marts = marts_of(
        run__notes=f"select 'churn' as part, range::text as segment, {reason} as reason, "
        "'50 losses' as needed from range(5)"
    )
    assert [note.text for note in notes.read(marts)] == [f"{said} What would help: 50 losses."]


def test_a_ready_made_triangle_has_no_total_where_a_cell_is_unknown():
    ahead = """
        select 'revenue' as metric, date '2024-04-01' as period, 5 as existing_cohorts,
            0 as new_cohorts, 0 as without_customer, 5 as forecast, null as lower, null as upper
    """
    marts = marts_of(
        cohorts__triangle="""
            select 'all' as segment, 'revenue' as metric, make_date(2024, born, 1) as cohort, age,
                make_date(2024, born + age, 1) as period, true as is_complete, value
            from (values (1, 0, 10), (1, 2, 4), (2, 0, 20), (2, 1, 8)) as cells(born, age, value)
        """,
        forecast__summary=SUMMARY,
        forecast__totals=f"select 'all' as segment, * from ({ahead})",
        forecast__overall=ahead,
    )
    assert forecast.totals.read(marts)["revenue"].figure["data"][0]["y"] == [10, None, 12]
    rows = ready_made_triangle.read(marts)["revenue"].table["rows"]
    assert [row[2:] for row in rows] == [[10, None, 4], [20, 8, None]]


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        (words.amount(999_600), "1.00 million"),
        (words.amount(-123_456_789), "-123 million"),
        (words.amount(12.345), "12.3"),
        (words.amount(0), "0"),
        (words.money(-1234, "USD"), "\N{MINUS SIGN}$1,230"),
        (words.money(4.5, "CHF"), "CHF\N{NO-BREAK SPACE}4.50"),
        (words.money(1234, None), "1,230"),
        (words.change(5, -1), ""),
        (words.percent(0.0001), "under 0.1%"),
        (words.percent(0.9999), "over 99.9%"),
        (words.percent(1), "100%"),
        (words.percent(0.579, 2), "57.9%"),
        (words.percent(0.57902, 2), "57.90%"),
    ],
)
def test_rounding_keeps_the_meaning(said, expected):
    assert said == expected


def test_a_material_share_of_rows_left_out_is_stated():
    def reconciliation(not_kept):
        return f"""
            select 'activity' as input, * from (values
                ('used', 700, 7000), ('no_customer', 90, 500), ('after_as_of', 900, 9000),
                ('not_kept', {not_kept}, {12.5 * not_kept})
            ) as given(reason, row_count, revenue)
        """

    assert left_out.read(marts_of(inputs__reconciliation=reconciliation(200))) == (
        "These figures leave out 20.2% of the activity's rows, with 25% of its amounts: "
        "200 rows whose status or kind does not count."
    )
    assert not left_out.read(marts_of(inputs__reconciliation=reconciliation(2)))
