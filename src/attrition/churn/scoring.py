"""One segment's model comparison, and today's scores from the model that wins it."""

from collections.abc import Generator, Iterator, Sequence

import pyarrow as pa

from attrition.churn import tenures
from attrition.churn.design import Covariate
from attrition.churn.panel import HORIZON_WEEKS, SNAPSHOT_TENURE
from attrition.churn.risk.comparison import (
    best_at_landmark,
    calibration_rows,
    comparison_rows,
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
from attrition.churn.risk.reasons import REASONS, main_reasons
from attrition.churn.segments import FEWEST_EVENTS, Row, Segment, note

SEASON_WEEKS = 91  # A year, half a year to compare with it, and the horizon.
# With no landmark to choose by, take the model that learns from every week.
UNCONTESTED_MODEL = "time_varying_cox"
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
        # score and backtest
        ("customer_key", pa.int32()),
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


def score_segment(segment: Segment) -> Iterator[Row]:
    panel = segment.panel
    if panel.customers_in(panel.event & panel.ended_by(0)) < FEWEST_EVENTS:
        return  # The hazard ratios' note covers it.
    if segment.is_subscription:
        return
    if segment.is_undated:
        yield from tenures.check_on_held_out_customers(segment)
        model, lesson, covariates = tenures.fit_tenures(segment, panel.ended_by(0))
        yield from _scores(segment, tenures.MODEL, model, lesson.features, covariates)
        return
    yield from compare_on_held_out_customers(segment)
    winner = yield from compare_out_of_time(segment)
    yield from score_today(segment, winner)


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


def compare_out_of_time(segment: Segment) -> Generator[Row, None, str]:
    """Fit on what was known a horizon ago, judge on the weeks since, and return the winner."""
    panel = segment.earlier_panel
    unseen = panel.follow(panel.at_risk_in(-HORIZON_WEEKS))
    task = landmark_task(segment, -HORIZON_WEEKS)
    if task is None or not len(unseen.rows):
        yield note(
            "The scores could not be checked out of time.",
            f"{ENOUGH}, ending {HORIZON_WEEKS} weeks before the as-of date",
        )
        return UNCONTESTED_MODEL
    if has_both_outcomes(panel, unseen):
        trials = run_trials(task, unseen)
        winner = best_at_landmark(trials)
        for row in comparison_rows(task.lesson, unseen, trials):
            yield row | {"split": "out_of_time"}
        model = trials[winner].model
    else:
        yield note(
            "The models could not be compared out of time, so the time-varying Cox model scores.",
            f"{FEWEST_EVENTS} customers lost and {FEWEST_EVENTS} kept in the last 13 weeks",
        )
        winner, model = UNCONTESTED_MODEL, fit_model(UNCONTESTED_MODEL, task)
    for key, probability, lost in zip(
        segment.customer_keys[panel.customer[unseen.rows]].tolist(),
        model.probability(task.lesson.features.take(unseen.rows)).tolist(),
        unseen.lost_within(HORIZON_WEEKS, segment.is_inferred).tolist(),
        strict=True,
    ):
        yield _prediction("backtest", winner, key, probability) | {"was_lost": lost}
    return winner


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
    rows = segment.panel.at_risk_in(0)
    if not len(rows):
        return
    features = every_row.take(rows)
    for key, probability, reasons in zip(
        segment.customer_keys[segment.panel.customer[rows]].tolist(),
        model.probability(features).tolist(),
        main_reasons(model, features, covariates),
        strict=True,
    ):
        numbered = {f"reason_{number + 1}": text for number, text in enumerate(reasons)}
        yield _prediction("score", name, key, probability) | numbered


def _prediction(kind: str, model: str, customer_key: int, probability: float) -> Row:
    return {"kind": kind, "model": model, "customer_key": customer_key, "probability": probability}
