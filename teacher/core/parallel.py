"""Parallel execution of independent jobs, on local cores or on a Dask cluster."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache

from joblib import Parallel, delayed, parallel_config
from threadpoolctl import ThreadpoolController

from keenly_common.errors import UserError

CONNECT_TIMEOUT_SECONDS = 10


def map_parallel[Job, Result](
    function: Callable[[Job], Result], jobs: Iterable[Job]
) -> Iterator[Result]:
    """Yield `function(job)` for each of `jobs`, in order. Each job must seed its own RNG."""
    results: Iterator[Result] = Parallel(n_jobs=-1, return_as="generator")(
        delayed(run_single_threaded)(function, job) for job in jobs
    )
    return results


def run_single_threaded[Job, Result](function: Callable[[Job], Result], job: Job) -> Result:
    """Return `function(job)` with one BLAS thread, so rounding is independent of the core count."""
    with _get_threadpool_controller().limit(limits=1):
        return function(job)


@contextmanager
def use_cluster(scheduler: str | None) -> Iterator[None]:
    """Send `map_parallel` jobs to the Dask `scheduler` address, or run them locally if it is None.

    Raises UserError if Dask is not installed or the address is malformed.
    """
    if scheduler is None:
        yield
        return
    try:
        from distributed import Client
    except ImportError:
        raise UserError("a scheduler needs Dask: install Keenly's `cluster` extra") from None
    try:
        client = Client(scheduler, timeout=CONNECT_TIMEOUT_SECONDS)  # type: ignore[no-untyped-call]
    except ValueError as error:
        raise UserError(
            f"{scheduler!r} is not a scheduler address such as tcp://host:8786: {error}"
        ) from error
    with client, parallel_config(backend="dask"):
        yield


@cache
def _get_threadpool_controller() -> ThreadpoolController:
    return ThreadpoolController()
