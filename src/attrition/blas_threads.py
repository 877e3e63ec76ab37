"""Holds BLAS to one thread during a fit.

The matrices are small, so more threads spin and can make a build several times slower. Their
number also changes the last bits of a result.
"""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import scipy.linalg  # noqa: F401  Only a library that is loaded can be limited.
from threadpoolctl import threadpool_limits

# The limit is the whole process's, and dbt runs fits side by side: the last to end lifts it.
_lock = threading.Lock()
_limit = ExitStack()
_running_fits = 0


@contextmanager
def one_blas_thread() -> Iterator[None]:
    global _running_fits
    with _lock:
        if not _running_fits:
            _limit.enter_context(threadpool_limits(1, "blas"))
        _running_fits += 1
    try:
        yield
    finally:
        with _lock:
            _running_fits -= 1
            if not _running_fits:
                _limit.close()
