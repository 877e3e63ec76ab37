"""The simulated business's calendar: its dates, season and promotions. Day 0 is a Monday."""

from datetime import date

import numpy as np

from attrition.arrays import Floats, Integers

FIRST_DAY = date(2021, 1, 4)
LAST_DAY = date(2024, 12, 15)
DAYS = (LAST_DAY - FIRST_DAY).days + 1
WEEKS = DAYS // 7
DAYS_A_YEAR = 365.25

# Uneven on purpose: the long gaps are the droughts in which promotion seekers leave.
_PROMOTION_WEEKS_OF_YEAR = (1, 2, 10, 11, 17, 18, 33, 34, 41, 46, 47, 48)
_PEAK_DAY_OF_YEAR = 325


def season(day: Integers) -> Floats:
    """Demand against an average day, highest in late November."""
    wave: Floats = np.cos(2 * np.pi * (day - _PEAK_DAY_OF_YEAR) / DAYS_A_YEAR)
    return 1 + 0.22 * wave


def weeks_since_promotion() -> Integers:
    """For each week, how long ago a promotion last ran: 0 while one is running."""
    week = np.arange(WEEKS)
    running = np.isin(week % 52, _PROMOTION_WEEKS_OF_YEAR)
    return week - np.maximum.accumulate(np.where(running, week, -1))


def sign_up_shares() -> Floats:
    """Each day's share of all sign-ups: steady growth, the season, and a lift from promotions."""
    day = np.arange(DAYS)
    promoted = weeks_since_promotion()[day // 7] == 0
    weight: Floats = 1.12 ** (day / DAYS_A_YEAR) * season(day) * np.where(promoted, 1.2, 1.0)
    return weight / float(weight.sum())
