"""Coefficients and errors against published tables, to the digits they print."""

from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from attrition.churn.cox.fit import fit_cox


def column(frame, term):
    if term.startswith("log("):
        return np.log(frame[term[4:-1]])
    return frame[term.split(":")].prod(axis=1, skipna=False)


def assert_matches(folder, model, frame, start, stop, event, **options):
    published = pd.read_csv(folder / "published.csv", dtype=str).query("model == @model")
    terms = published.term.tolist()
    covariates = np.column_stack([column(frame, term) for term in terms])
    fit = fit_cox(start, stop, event, covariates, terms, **options)

    assert fit.converged
    assert list(fit.names) == terms != []
    found = {
        "coef": fit.coefficients,
        "se": fit.standard_errors,
        "robust_se": fit.robust_standard_errors,
    }
    for name in published.dropna(axis=1).columns.drop(["model", "term"]):
        for printed, value in zip(published[name].map(Decimal), found[name], strict=True):
            assert Decimal(value).quantize(printed) == printed


@pytest.mark.parametrize("model", ["static", "time_varying", "lagged"])
def test_rossi(shared_data, model):
    folder = shared_data / "published/rossi"
    rows = pd.read_csv(folder / "person_weeks.csv")
    if model == "lagged":
        rows = rows.dropna(subset="employed_lag1")
    assert_matches(folder, model, rows, rows.start, rows.stop, rows.event)


@pytest.mark.parametrize("model", ["kp1", "kp6"])
def test_stanford_heart(shared_data, model):
    folder = shared_data / "published/stanford_heart"
    rows = pd.read_csv(folder / "jasa1.csv")
    assert_matches(folder, model, rows, rows.start, rows.stop, rows.event, ties="breslow")


def test_pbc_at_baseline(shared_data):
    folder = shared_data / "published/pbc"
    rows = pd.read_csv(folder / "pbc.csv").dropna(subset="protime")
    assert_matches(folder, "baseline", rows, 0 * rows.time, rows.time, rows.status == 2)


def test_pbc_over_time(shared_data):
    folder = shared_data / "published/pbc"
    rows = pd.read_csv(folder / "intervals.csv")
    assert_matches(folder, "time_varying", rows, rows.tstart, rows.tstop, rows.death == 2)


def test_cgd_with_clustered_errors(shared_data):
    folder = shared_data / "published/cgd"
    rows = pd.read_csv(folder / "intervals.csv")
    assert_matches(
        folder, "andersen_gill", rows, rows.tstart, rows.tstop, rows.status, clusters=rows.id
    )
