from datetime import date

import duckdb
import pytest
from lifelines.utils import concordance_index

from attrition.simulate.business import simulate_business

CUSTOMERS = 6_000


def connect(business):
    connection = duckdb.connect()
    for name, table in vars(business).items():
        connection.register(name, table)
    connection.execute(
        """
        create view people as
        select *, coalesce(churned_at, '2024-12-15 23:59') as last_seen_at
        from customers join truth using (segment, customer_id)
        """
    )
    return connection


def row(connection, sql):
    return connection.sql(sql).fetchall()[0]


@pytest.fixture(scope="module")
def world():
    return connect(simulate_business(CUSTOMERS, seed=1))


@pytest.fixture(scope="module")
def independent_world():
    return connect(simulate_business(CUSTOMERS, seed=1, independent_churn=True))


def test_the_seed_alone_decides_the_tables():
    assert simulate_business(200, seed=3) == simulate_business(200, seed=3)
    assert simulate_business(200, seed=3) != simulate_business(200, seed=4)


@pytest.mark.parametrize("seed", range(8))
def test_one_customer_gives_the_same_schemas(seed):
    tiny, usual = simulate_business(1, seed), simulate_business(100, 0)
    for name, table in vars(tiny).items():
        assert table.schema == getattr(usual, name).schema


def test_no_customers_is_refused():
    with pytest.raises(ValueError, match="at least one customer"):
        simulate_business(0, seed=1)


def test_four_years_of_cohorts_end_in_an_open_month(world):
    assert row(
        world,
        """select count(distinct customer_id), count(distinct segment),
            count(distinct (segment, date_trunc('month', signed_up_at))) from people""",
    ) == (CUSTOMERS, 2, 96)
    assert row(world, "select max(occurred_at)::date from activity") == (date(2024, 12, 15),)


def test_only_refunds_fall_outside_a_life(world):
    assert row(
        world,
        """select
            count(*) filter (signed_up_at is null or occurred_at < signed_up_at),
            count(*) filter (revenue >= 0 and occurred_at > last_seen_at),
            count(*) filter ((churned_at is null) != (churn_reason is null)),
            count(*) filter (onset_on not between signed_up_at and last_seen_at)
        from activity left join people using (segment, customer_id)""",
    ) == (0, 0, 0, 0)


def test_a_refund_follows_its_own_order_and_never_exceeds_it(world):
    refunds, sound = row(
        world,
        """select count(*), count(*) filter (
            refund.occurred_at > sale.occurred_at and -refund.revenue <= sale.revenue)
        from (from activity where revenue < 0) as refund
        left join (from activity where revenue > 0) as sale using (customer_id, order_id)""",
    )
    assert refunds == sound > 0


def test_sizes_and_rates_stay_calibrated(world):
    weeks, early = row(
        world,
        """select sum(len(weekly_hazard)),
            count(*) filter (churned_at < signed_up_at + interval 12 week) from people""",
    )
    order_weeks, refund_share = row(
        world,
        """select count(distinct (customer_id, yearweek(occurred_at))) filter (revenue > 0),
            -sum(least(revenue, 0)) / sum(greatest(revenue, 0)) from activity""",
    )
    assert weeks / CUSTOMERS == pytest.approx(48, abs=4)
    assert 1 - order_weeks / weeks == pytest.approx(0.82, abs=0.025)
    assert refund_share == pytest.approx(0.06, abs=0.006)
    assert 0.08 < early / CUSTOMERS < 0.18


def test_customers_lapse_and_return(world):
    # Without lapses, a frequent visitor would hardly ever be away for eight weeks.
    (returned,) = row(
        world,
        """select avg((longest > interval 8 week)::int) from (
            select max(gap) as longest from (
                select customer_id, occurred_at
                    - lag(occurred_at) over (partition by customer_id order by occurred_at) as gap
                from activity join truth using (customer_id)
                where mechanism = 'healthy_active' and revenue >= 0)
            group by customer_id having count(*) > 100)""",
    )
    assert 0.1 < returned < 0.5


def test_routes_give_different_warning(world):
    lead = dict(
        world.sql(
            "select mechanism, median((churned_at::date - onset_on) // 7) from people group by 1"
        ).fetchall()
    )
    assert lead["healthy_active"] is lead["stable_low"] is None
    assert lead["abrupt_exit"] == 1
    assert min(lead["slow_fade"], lead["promo_dependent"]) > 12


def test_rare_buyers_are_not_the_likeliest_to_leave(world):
    rate = dict(
        world.sql(
            "select mechanism, count(churned_at) / sum(len(weekly_hazard)) from people group by 1"
        ).fetchall()
    )
    assert rate["healthy_active"] < rate["stable_low"] < rate["slow_fade"]


def test_the_recorded_hazard_is_the_one_customers_left_by(world):
    # The hazard accumulated up to each exit has the number of exits as its mean.
    exits, expected = row(
        world,
        """select count(churned_at), sum(
            list_sum(weekly_hazard)
            - weekly_hazard[1] * (isodow(signed_up_at) - 1) / 7
            - weekly_hazard[-1] * (7 - isodow(last_seen_at) + if(churned_at is null, 0, 0.5)) / 7
        ) from people""",
    )
    assert abs(exits - expected) < 3 * exits**0.5


def concordance_of_early_sessions(connection):
    frame = connection.sql(
        """select last_seen_at::date - signed_up_at::date as days,
            churned_at is not null as churned,
            coalesce(sum(sessions) filter (
                occurred_at between signed_up_at + interval 22 week
                and signed_up_at + interval 26 week), 0) as sessions
        from people join activity using (customer_id)
        where last_seen_at > signed_up_at + interval 26 week
        group by customer_id, days, churned"""
    ).df()
    return concordance_index(frame.days, frame.sessions, frame.churned)


def test_behaviour_predicts_churn_unless_switched_off(world, independent_world):
    assert 0.55 < concordance_of_early_sessions(world) < 0.7
    assert concordance_of_early_sessions(independent_world) == pytest.approx(0.5, abs=0.02)
