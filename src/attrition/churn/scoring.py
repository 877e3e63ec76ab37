"""One segment's model comparison, and today's scores from the model that wins it."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from attrition.arrays import Floats, Integers
from attrition.churn import tenures
from attrition.churn.design import Covariate
from attrition.churn.meanings import REASONS
from attrition.churn.panel import HORIZON_WEEKS, SNAPSHOT_TENURE, Cohort
from attrition.churn.risk.comparison import (
    Trial,
    best_in_training,
    calibration_rows,
    comparison_rows,
    given_trial,
    run_trials,
)
from attrition.churn.risk.learners import Features
from attrition.churn.risk.models import (
    RiskModel,
    fit_model,
    has_both_outcomes,
    landmark_task,
    snapshot_task,
)
from attrition.churn.risk.reasons import main_reasons
from attrition.churn.risk.sharing import hazard_factors
from attrition.churn.segments import FEWEST_EVENTS, Row, Segment, note
from attrition.small_segments import NOT_COMPARED, is_too_small_to_compare

SEASON_WEEKS = 91  # A year, half a year to compare with it, and the horizon.
# With no landmark to choose by, take the model that learns from every week.
UNCONTESTED_MODEL = "time_varying_cox"
PURCHASE_MODEL = "purchases"
EARLIER_WEEK = -4  # SQL's copy is the macro churn_earlier_week.
ENOUGH = (
    f"at least {FEWEST_EVENTS} customers lost and {FEWEST_EVENTS} kept over {HORIZON_WEEKS} "
    "weeks that have been seen in full"
)

SCHEMA = pa.schema(
    [
        ("segment", pa.string()),
        ("kind", pa.string()),
        ("model", pa.string()),
        ("customers", pa.int64()),
        ("probability", pa.float64()),
        # score, earlier_score and backtest
        ("customer_key", pa.int32()),
        ("is_shared", pa.bool_()),
        ("was_lost", pa.bool_()),
        *((f"reason_{number + 1}", pa.string()) for number in range(REASONS)),
        # comparison
        ("split", pa.string()),
        ("protocol", pa.string()),
        ("events", pa.int64()),
        *(
            (name + ending, pa.float64())
            for name in ("concordance", "gain_over_recency", "gain_over_best", "gain_over_frozen")
            for ending in ("", "_error")
        ),
        ("integrated_brier", pa.float64()),
        ("top_decile_lift", pa.float64()),
        ("fit_seconds", pa.float64()),
        # calibration
        ("horizon_weeks", pa.int32()),
        ("decile", pa.int32()),
        ("observed", pa.float64()),
        ("observed_lower", pa.float64()),
        ("observed_upper", pa.float64()),
        # note
        ("reason", pa.string()),
        ("needed", pa.string()),
    ]
)


def score_segment(
    segment: Segment, purchases: pa.Table | None = None, segments: int = 1
) -> Iterator[Row]:
    """`purchases` is customer_fit, whose chances are the scores where churn is inferred.

    `segments` is how many there are in all.
    """
    panel = segment.panel
    if segment.is_subscription:
        return
    if panel.customers_in(panel.event & panel.ended_by(0)) < FEWEST_EVENTS:
        return  # The hazard ratios' note covers it.
    if segment.own_segments is None:
        yield from _compare_and_score(segment, purchases, segments)
    else:
        # A shared model's comparisons and notes are of no one segment.
        rows = _compare_and_score(segment, purchases, segments)
        yield from (row for row in rows if "customer_key" in row)


def _compare_and_score(
    segment: Segment, purchases: pa.Table | None, segments: int
) -> Iterator[Row]:
    is_scoring = segment.is_scored is None or segment.is_scored.any()
    if segment.is_undated:
        yield from tenures.check_on_held_out_customers(segment)
        model, lesson, covariates = tenures.fit_tenures(segment, segment.panel.ended_by(0))
        yield from _scores(segment, tenures.MODEL, model, lesson.features, covariates)
        return
    is_small = is_too_small_to_compare(len(segment.customer_keys), segments)
    if is_small:
        yield note(*NOT_COMPARED)
    elif segment.own_segments is None:
        yield from compare_on_held_out_customers(segment)
    if is_scoring:
        # Even a small segment compares out of time here, since that chooses its model.
        winner = yield from compare_out_of_time(segment, purchases)
        yield from score_today(segment, winner)
    elif not is_small:
        yield from compare_out_of_time(segment, purchases)


def compare_on_held_out_customers(segment: Segment) -> Iterator[Row]:
    split = snapshot_task(segment)
    if split is None:
        yield note(
            "The models could not be compared on held-out customers.",
            f"{FEWEST_EVENTS} events among them in the year after week {SNAPSHOT_TENURE} of tenure",
        )
        return
    task, held_out = split
    trials = run_trials(task, held_out)
    for row in comparison_rows(task.lesson, held_out, trials):
        yield row | {"split": "by_customer"}
    yield from calibration_rows(task.lesson, held_out, trials)


def compare_out_of_time(
    segment: Segment, purchases: pa.Table | None = None
) -> Generator[Row, None, str]:
    """Fit and choose on what was known a horizon ago, and judge on the weeks since.

    Returns the model chosen.
    """
    panel = segment.earlier_panel
    unseen = panel.follow(panel.at_risk_in(-HORIZON_WEEKS))
    task = landmark_task(segment, -HORIZON_WEEKS)
    if task is None or not len(unseen.rows):
        yield note(
            "The models could not be compared out of time.",
            f"{ENOUGH}, ending {HORIZON_WEEKS} weeks before the as-of date",
        )
        return UNCONTESTED_MODEL
    trials = run_trials(task, unseen)
    winner = best_in_training(trials)
    if has_both_outcomes(panel, unseen):
        rivals = trials | _purchase_trials(segment, unseen, purchases)
        for row in comparison_rows(task.lesson, unseen, rivals):
            yield row | {"split": "out_of_time"}
    else:
        yield note(
            "The models could not be compared out of time.",
            f"{FEWEST_EVENTS} customers lost and {FEWEST_EVENTS} kept in the last 13 weeks",
        )
    lost = unseen.lost_within(HORIZON_WEEKS, segment.is_inferred).tolist()
    model, every_row = trials[winner].model, task.lesson.features
    assert model is not None
    factors = hazard_factors(segment, model, every_row, -HORIZON_WEEKS)
    probability = trials[winner].probabilities[HORIZON_WEEKS]
    details = [{"kind": "backtest", "was_lost": each} for each in lost]
    customers = panel.customer[unseen.rows]
    yield from _predictions(segment, winner, factors, customers, probability, details)
    return winner


def _purchase_trials(
    segment: Segment, unseen: Cohort, purchases: pa.Table | None
) -> dict[str, Trial]:
    if purchases is None or not segment.is_inferred:
        return {}
    earlier = purchases.filter(pc.field("week") == -HORIZON_WEEKS).to_pandas()
    keys = segment.customer_keys[segment.earlier_panel.customer[unseen.rows]]
    chances = earlier.set_index("customer_key")["silence_probability"].reindex(keys)
    trial = given_trial(chances.to_numpy(), unseen) if chances.notna().all() else None
    return {PURCHASE_MODEL: trial} if trial else {}


def score_today(segment: Segment, winner: str) -> Iterator[Row]:
    task = landmark_task(segment, 0)
    if task is None:
        yield note("No scores: too few outcomes are known.", ENOUGH)
        return
    if not len(segment.panel.at_risk_in(0)):
        return
    if task.lesson.landmark.min() > -SEASON_WEEKS:
        yield note(
            "The history is too short to show a season. If there is one, the ranking holds "
            "but the level of the scores may be far off.",
            f"{SEASON_WEEKS} weeks of history",
        )
    model = fit_model(winner, task)
    yield from _scores(segment, winner, model, task.lesson.features, task.covariates)


def _scores(
    segment: Segment,
    name: str,
    model: RiskModel,
    every_row: Features,
    covariates: Sequence[Covariate],
) -> Iterator[Row]:
    """Today's scores, and the same model's for four weeks ago, which tell who is new to a list."""
    panel = segment.panel
    rows = panel.at_risk_in(0)
    if not len(rows):
        return
    factors = hazard_factors(segment, model, every_row, 0)
    details: list[Row] = [
        {"kind": "score"} | {f"reason_{number + 1}": text for number, text in enumerate(reasons)}
        for reasons in main_reasons(model, every_row, rows, covariates)
    ]
    probability = model.probability(every_row.take(rows))
    yield from _predictions(segment, name, factors, panel.customer[rows], probability, details)

    # With no activity a row spans many weeks, in which only the tenure changes.
    weeks_in = EARLIER_WEEK - panel.week
    tenure = panel.start + weeks_in
    rows = np.flatnonzero((weeks_in >= 0) & (tenure < panel.stop) & (tenure > 0))
    if len(rows):
        probability = model.probability(replace(every_row.take(rows), tenure=tenure[rows]))
        details = [{"kind": "earlier_score"}] * len(rows)
        yield from _predictions(segment, name, factors, panel.customer[rows], probability, details)


def _predictions(
    segment: Segment,
    model: str,
    factors: Floats,
    customers: Integers,
    probability: Floats,
    details: Sequence[Row],
) -> Iterator[Row]:
    """Of those customers whom this fit scores, each under their own segment."""
    probability = 1 - (1 - probability) ** factors[customers]
    for customer, chance, detail in zip(customers, probability.tolist(), details, strict=True):
        if segment.is_scored is None or segment.is_scored[customer]:
            own = segment.own_segments
            yield detail | {
                "segment": segment.name if own is None else own[customer],
                "is_shared": own is not None,
                "model": model,
                "customer_key": int(segment.customer_keys[customer]),
                "probability": chance,
            }
