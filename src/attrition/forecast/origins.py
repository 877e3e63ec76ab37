"""The past periods from which the forecast is replayed."""

import numpy as np

ORIGINS = 9  # the table of Student's t in forecast_scores.sql goes no further
# The last opening cohort is recognised by the three periods after it, so no origin comes sooner.
PERIODS_BEFORE_AN_ORIGIN = 4
# Two horizons of errors choose methods as well as three do, and four origins as well as 24.
TRIAL_HORIZONS, TRIALS = 2, 4
FEWEST_TRIAL_PERIODS = 8  # with a horizon of one period, each trial has only one error


def rolling_origins(first_period: int, last_period: int, horizon: int) -> list[int]:
    """Up to nine past origins, spread so that the earliest have seen the whole horizon play out."""
    periods = last_period - first_period + 1
    # A third of the history is kept back, so the first origin has something to learn from.
    reach = min(horizon + ORIGINS - 1, 2 * periods // 3, periods - PERIODS_BEFORE_AN_ORIGIN)
    steps_back = np.linspace(reach, 1, np.clip(reach, 0, ORIGINS)).round()
    return [last_period - int(steps) for steps in steps_back]


def trial_origins(first_period: int, origin: int, horizon: int, per_year: int) -> list[int]:
    """The earlier origins whose errors set the weights and intervals of a forecast from `origin`.

    They count from the data's first period, so that neighbouring origins share their fits, and so
    that a backtest has the very trials of a build made at the time.
    """
    reach = max(TRIAL_HORIZONS * min(horizon, per_year), FEWEST_TRIAL_PERIODS)
    spacing = 1 if reach == FEWEST_TRIAL_PERIODS else reach // TRIALS
    earliest = first_period + PERIODS_BEFORE_AN_ORIGIN - 1
    # A short history has few errors to learn from, so it is tried more often.
    if origin - earliest < 2 * spacing:
        spacing = max(min(spacing // 3, (origin - earliest) // 3), 1)
    return [each for each in range(earliest, origin, spacing) if each >= origin - reach]


def needed_origins(first_period: int, now: int, horizon: int, per_year: int) -> list[int]:
    """Every origin from which a build forecasts: those that it publishes, and their trials."""
    published = [*rolling_origins(first_period, now, horizon), max(now - 1, first_period), now]
    trials = [o for each in published for o in trial_origins(first_period, each, horizon, per_year)]
    return sorted({*published, *trials})
