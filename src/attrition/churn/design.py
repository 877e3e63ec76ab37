"""Behaviour and attributes as a design matrix, with scales learnt from training rows alone."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from attrition.arrays import Flags, Floats, Integers, is_first_of, row_blocks
from attrition.churn.meanings import Meaning, amount, level, meaning_of
from attrition.churn.panel import Panel

# More levels than this are ids or free text, and nobody would read a ratio for each.
MOST_LEVELS = 12
# A rarer level has too few events for a coefficient, and joins `(other)`.
FEWEST_CUSTOMERS_IN_LEVEL = 10
# Vittinghoff and McCulloch (2007), "Relaxing the rule of ten events per variable", American
# Journal of Epidemiology 165(6).
EVENTS_PER_COVARIATE = 5
# Past this, a covariate has under 4% of its variance to itself.
DUPLICATE_CORRELATION = 0.98
# A median of this many rows is within about a hundredth of that of all.
ROWS_FOR_MEDIAN = 50_000


@dataclass(frozen=True)
class Covariate:
    name: str
    meaning: Meaning
    unit: str
    standard_deviation: float | None = None
    # By row, as the user would know it: before any scaling, and a level as its text.
    given: NDArray[Any] | None = field(default=None, compare=False, repr=False)
    level: str = ""  # The value of an attribute that it marks, if it marks one.


@dataclass(frozen=True)
class Design:
    covariates: list[Covariate]
    matrix: Floats  # A row for every panel row, training or not.
    correlation: Floats  # Between its columns, in training.
    dropped: dict[str, str]

    def keep(self, columns: Sequence[int], dropped: dict[str, str]) -> "Design":
        """`dropped` gives the reason for each other column."""
        if not dropped:
            return self
        return Design(
            [self.covariates[column] for column in columns],
            self.matrix.take(columns, axis=1),
            self.correlation[np.ix_(columns, columns)],
            self.dropped | dropped,
        )


def build_design(panel: Panel, attributes: pd.DataFrame, training: Flags) -> Design:
    """`attributes` is long: customer, attribute, attribute_value, attribute_number."""
    candidates = [
        *_behaviour(panel, training),
        *attribute_columns(panel.customer, attributes, training, panel.behaviour),
    ]
    candidates.sort(key=lambda column: column[0].meaning.for_scores_only)
    constant = {each.name: "constant" for each, values in candidates if values is None}
    varying = [(each, values) for each, values in candidates if values is not None]
    if not varying:
        return Design([], np.empty((len(training), 0)), np.empty((0, 0)), constant)

    matrix = _side_by_side([values for _, values in varying])
    correlation = _correlation(matrix, training)
    # One customer's repeated events say little about how customers differ.
    room = panel.customers_in(panel.event & training) // EVENTS_PER_COVARIATE
    kept: list[int] = []
    dropped = {}
    for index, (covariate, _) in enumerate(varying):
        twins = [other for other in kept if abs(correlation[index, other]) > DUPLICATE_CORRELATION]
        if len(twins) == 1 and _is_plainer(covariate, varying[twins[0]][0]):
            kept[kept.index(twins[0])] = index
        elif not twins and len(kept) < room:
            kept.append(index)
        elif not twins:
            dropped[covariate.name] = "too few events"
    for index, (covariate, _) in enumerate(varying):
        if index not in kept and covariate.name not in dropped:
            twin = kept[np.abs(correlation[index, kept]).argmax()]
            dropped[covariate.name] = f"nearly the same as {varying[twin][0].name}"
    kept.sort()
    return Design([each for each, _ in varying], matrix, correlation, constant).keep(kept, dropped)


def _is_plainer(one: Covariate, twin: Covariate) -> bool:
    """Of two levels that mark the same customers, the shorter tends to be the fact itself.

    `Internet = No` is, and `Backup = No internet` would lend its effect to having no backup.
    """
    return bool(one.level and twin.level) and len(one.level) < len(twin.level)


def _correlation(matrix: Floats, chosen: Flags) -> Floats:
    """Over the chosen rows, in one pass. The columns must vary there, and be of about unit size."""
    sums, products = np.zeros(matrix.shape[1]), np.zeros((matrix.shape[1],) * 2)
    for rows in row_blocks(len(matrix)):
        block = matrix[rows].compress(chosen[rows], axis=0)
        sums += np.ones(len(block)) @ block
        products += block.T @ block
    products -= np.outer(sums, sums) / chosen.sum()
    correlation: Floats = products / np.sqrt(np.outer(products.diagonal(), products.diagonal()))
    return correlation


def _side_by_side(columns: Sequence[Floats]) -> Floats:
    matrix = np.empty((len(columns[0]), len(columns)))
    for rows in row_blocks(len(matrix)):
        matrix[rows] = np.array([column[rows] for column in columns]).T
    return matrix


Column = tuple[Covariate, Floats | None]


def _behaviour(panel: Panel, training: Flags) -> Iterator[Column]:
    for name, values in panel.behaviour.items():
        if values.dtype == np.bool_:
            column = _flag(Covariate(name, meaning_of(name), "yes against no"), values, training)
        else:
            tamed = _tame(np.asarray(values, np.float64), training)
            column = _scaled(name, meaning_of(name), "log scale", tamed, training)
        yield _with_given(column, values)


def _with_given(column: Column, given: NDArray[Any]) -> Column:
    covariate, values = column
    return replace(covariate, given=given), values


def _tame(values: Floats, training: Flags) -> Floats:
    """A signed logarithm in units of the typical size: free of currency, and of whales' pull."""
    sizes = np.abs(values)
    seen = np.flatnonzero(training & (values != 0))
    if len(seen):
        sizes /= np.median(sizes[seen[:: 1 + len(seen) // ROWS_FOR_MEDIAN]])
        np.log1p(sizes, out=sizes)
    return np.copysign(sizes, values, out=sizes)


def _flag(covariate: Covariate, values: Flags, training: Flags) -> Column:
    varies = values[training].any() and not values[training].all()
    return covariate, values.astype(float) if varies else None


def _scaled(name: str, meaning: Meaning, scale: str, values: Floats, training: Flags) -> Column:
    seen = values[training]
    unit = f"one standard deviation, {scale}"
    least, most = seen.min(), seen.max()
    if least == most:
        return Covariate(name, meaning, unit), None
    deviation = float(seen.std())
    # Clipping keeps a score from extrapolating beyond anything the fit has seen.
    standard = np.clip(values, least, most)
    standard -= seen.mean()
    standard /= deviation
    return Covariate(name, meaning, unit, deviation), standard


def attribute_columns(
    customer: Integers, attributes: pd.DataFrame, training: Flags, taken: Collection[str] = ()
) -> Iterator[Column]:
    """A value for each row of the sorted `customer`. Other covariates have the names `taken`."""
    is_first_row = is_first_of(customer)
    customers, row_customer = customer[is_first_row], is_first_row.cumsum() - 1
    trained = np.bincount(row_customer[training], minlength=len(customers)) > 0
    for attribute, rows in attributes.groupby("attribute", sort=True):
        name = f"{attribute} (attribute)" if attribute in taken else str(attribute)
        by_customer = rows.set_index("customer").reindex(customers)
        text = by_customer["attribute_value"]
        numbers = by_customer["attribute_number"].to_numpy(dtype=float)
        given, is_number = text.notna().to_numpy(), np.isfinite(numbers)
        own_text = text.fillna("not given").to_numpy(object)
        if not given[trained].any():
            yield Covariate(name, amount(name), "no values"), None
        # A few stray entries such as "n/a" do not turn an amount into categories.
        # Two values, such as 0 and 1, read better as levels.
        elif is_number[trained & given].mean() >= 0.9 and text[trained].nunique() > 2:
            filled = np.where(is_number, numbers, np.median(numbers[trained & is_number]))
            column = _scaled(name, amount(name), "own scale", filled[row_customer], training)
            yield _with_given(column, numbers[row_customer])
            if (~is_number[trained]).sum() >= FEWEST_CUSTOMERS_IN_LEVEL:
                missing = ~is_number[row_customer]
                column = _flag(_level(name, "(missing)", "the median"), missing, training)
                yield _with_given(column, own_text[row_customer])
        else:
            levels = _common_levels(text.fillna("(missing)"), trained)
            reference, *others = _by_frequency(levels[trained]).index
            if not others:
                yield Covariate(name, amount(name), "one level"), None
            text_by_row = own_text[row_customer]
            for value in others:
                has_level = (levels == value).to_numpy()[row_customer]
                column = _flag(_level(name, value, reference), has_level, training)
                yield _with_given(column, text_by_row)


def _level(attribute: str, value: str, reference: str) -> Covariate:
    name, unit = f"{attribute} = {value}", f"against {reference}"
    return Covariate(name, level(attribute, value), unit, level=value)


def _common_levels(text: pd.Series, trained: Flags) -> pd.Series:
    counts = _by_frequency(text[trained]).head(MOST_LEVELS)
    return text.where(text.isin(counts.index[counts >= FEWEST_CUSTOMERS_IN_LEVEL]), "(other)")


def _by_frequency(text: pd.Series) -> pd.Series:
    return text.value_counts().sort_index().sort_values(ascending=False, kind="stable")
