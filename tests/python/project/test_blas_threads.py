import pyarrow as pa
from builds import PROJECT
from threadpoolctl import threadpool_info, threadpool_limits

from attrition.blas_threads import one_blas_thread
from attrition.engines.local import LocalEngine


def blas_threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def test_the_limit_lasts_until_the_last_of_overlapping_fits_ends():
    with threadpool_limits(2, "blas"):
        first, second = one_blas_thread(), one_blas_thread()
        first.__enter__()
        second.__enter__()
        first.__exit__(None, None, None)
        assert blas_threads() == {1}
        second.__exit__(None, None, None)
        assert blas_threads() == {2}


def test_every_churn_fit_is_limited():
    for domain in ("churn", "validation"):
        for model in (PROJECT / "python_models" / domain).glob("*.py"):
            assert ".spread(" in model.read_text(), model.name

    def fit():
        return pa.table({"threads": list(blas_threads())})

    with threadpool_limits(2, "blas"):
        assert LocalEngine(None).spread(fit, None, by="segment").to_pydict() == {"threads": [1]}
