"""From the cohort panel to rows of forecasts, choices and notes."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from attrition.forecast.coherence import ADDITIVE
from attrition.forecast.guard import count_outliers
from attrition.forecast.intervals import MIN_ERRORS
from attrition.forecast.rows import combine, note, rows
from attrition.forecast.segment import SegmentForecast, forecast_segment
from attrition.forecast.specifications import Specification, read_specifications
from attrition.forecast.triangle import Triangle


def fit_forecasts(panel: pa.Table, seed: pa.Table, horizon: int, max_ratio: float) -> pa.Table:
    """Forecast each segment of `panel`.

    It has segment, cohort_index, age, is_complete, is_opening_cohort, cohort_size and the additive
    metrics, with a row for each cohort in every period up to the last complete one.
    """
    specifications = read_specifications(seed)
    tables: list[pa.Table] = []
    for segment in sorted(panel["segment"].unique().to_pylist()):
        cells = panel.filter((pc.field("segment") == segment) & pc.field("is_complete"))
        tables.extend(_segment_rows(segment, cells, specifications, horizon, max_ratio))
    return combine(tables)


def _segment_rows(
    segment: str,
    cells: pa.Table,
    specifications: Sequence[Specification],
    horizon: int,
    max_ratio: float,
) -> Iterator[pa.Table]:
    if cells.num_rows == 0:
        yield note(segment, "No cohort has finished a period.", "One complete period of activity.")
        return
    cohort, age = (cells[name].cast(pa.int64()).to_numpy() for name in ("cohort_index", "age"))
    is_opening = cells["is_opening_cohort"].to_numpy()
    origin = int((cohort + age).max())
    history = {
        metric: Triangle.from_cells(cohort, age, cells[metric].to_numpy(), is_opening, origin)
        for metric in ADDITIVE
    }
    first_cell = np.unique(cohort, return_index=True)[1]
    cohort_size = cells["cohort_size"].to_numpy()[first_cell].astype(float)
    result = forecast_segment(history, cohort_size, specifications, horizon, max_ratio)
    yield from _forecast_rows(segment, result, history["active_customers"], horizon)
    yield _choice_rows(segment, result, history, max_ratio)
    yield from _notes(segment, result)


def _forecast_rows(
    segment: str, result: SegmentForecast, triangle: Triangle, horizon: int
) -> Iterator[pa.Table]:
    cells = {
        "cohort_index": np.repeat(triangle.births, horizon),
        "age": triangle.target_ages(horizon).ravel(),
        "horizon": np.tile(np.arange(1, horizon + 1), len(triangle.births)),
    }
    for metric, forecast in result.forecasts.items():
        if np.isnan(forecast).all():
            continue
        lower, upper = result.bounds[metric]
        # Adding zero turns a negative zero into a plain one.
        columns = {
            "metric": [metric] * forecast.size,
            "forecast": forecast.ravel() + 0.0,
            "lower_bound": lower.ravel() + 0.0,
            "upper_bound": upper.ravel() + 0.0,
        }
        yield rows(segment, "cohort_forecast", cells | columns)


def _choice_rows(
    segment: str, result: SegmentForecast, history: Mapping[str, Triangle], max_ratio: float
) -> pa.Table:
    choices = result.choices.values()
    columns = {
        "metric": list(result.choices),
        "specification": [choice.specification.specification for choice in choices],
        "origins": [result.past_origins] * len(choices),
        "loss": [choice.loss for choice in choices],
        "floor_loss": [choice.floor_loss for choice in choices],
        "guarded_ratios": [count_outliers(history[m], max_ratio) for m in result.choices],
    }
    return rows(segment, "choice", columns)


def _notes(segment: str, result: SegmentForecast) -> Iterator[pa.Table]:
    if result.past_origins == 0:
        yield note(
            segment,
            "With one complete period there is no earlier forecast to check, so none was chosen.",
            "Two complete periods, and many more for a choice worth trusting.",
        )
    undefined = [m for m, forecast in result.forecasts.items() if np.isnan(forecast).all()]
    if undefined:
        yield note(
            segment,
            f"No forecast of {', '.join(undefined)}: the denominator has always been zero.",
            "Activity with positive revenue in a complete period.",
        )
    unbounded = [
        metric
        for metric, (lower, _) in result.bounds.items()
        if metric not in undefined and np.isnan(lower).all()
    ]
    if unbounded:
        yield note(
            segment,
            f"No interval for {', '.join(unbounded)}: too few earlier forecasts have an outcome.",
            f"{MIN_ERRORS} outcomes, which takes five or six complete periods.",
        )
