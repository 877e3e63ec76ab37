"""The stage that a business is at, which says what to trust before any method has a record."""

from enum import IntEnum

from attrition.arrays import Floats
from attrition.forecast.triangle import Triangle

SETTLED_YEARS = 3  # by then the methods' own records say more than a stage does
GLIMPSE_YEARS = 4 / 3  # by then, four months of the year have been seen twice
FAST_GROWTH = 1.5  # few seasons lift one half of a year this far over the other
DECLINE = 0.9  # more than the noise of half a year's total
STOPPED = 0.1  # of the usual arrivals; even an off-season keeps more over a quarter
FEWEST_CUSTOMERS = 30  # who have joined, or would have in that quarter, for it not to be chance


class Stage(IntEnum):
    SETTLED = 0  # last year is a guide to next year, and a swing is probably a season
    GROWING = 1  # young, with cohorts still piling up
    CLOSED = 2  # nobody joins any more, and the early hump was acquisition, not a season
    GLIMPSED = 3  # older than its data, in which old customers still turn up and pass for growth


def find_stage(
    totals: Floats, triangle: Triangle, sizes: Floats, per_year: int, are_counts: bool
) -> Stage:
    count = len(totals)
    if not 2 <= count < max(SETTLED_YEARS * per_year, 12):
        return Stage.SETTLED
    # The latest periods against the same ones a year before; or else, one half against the other.
    quarter = max(per_year // 4, 1)
    lag = per_year if count >= per_year + quarter else count - count // 2
    span = min(count - lag, max(per_year // 2, 1))
    recent, before = totals[-span:].sum(), totals[-span - lag : -lag].sum()

    is_recent = triangle.ages < quarter
    earlier_periods = max(int(triangle.ages.max()) + 1 - quarter, 1)
    usual = quarter * sizes[~is_recent].sum() / earlier_periods
    has_stopped = sizes[is_recent].sum() < STOPPED * usual
    is_telling = usual >= FEWEST_CUSTOMERS if are_counts else not triangle.is_opening.any()
    if has_stopped and is_telling and recent < DECLINE * before:
        return Stage.CLOSED
    is_many = sizes.sum() >= FEWEST_CUSTOMERS or not are_counts
    if recent > FAST_GROWTH * before and is_many and not triangle.is_opening.any():
        return Stage.GROWING
    if triangle.is_opening.any() and count < GLIMPSE_YEARS * per_year:
        return Stage.GLIMPSED
    return Stage.SETTLED
