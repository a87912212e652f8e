"""A Dask cluster as an executor."""

from __future__ import annotations

import errno
import logging
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future
from contextlib import contextmanager
from functools import partial
from threading import Event, Thread
from typing import Any

import distributed
from distributed.comm.core import CommClosedError

#: How long to wait for the scheduler to answer, and for a cluster without workers to get one.
_PATIENCE_SECONDS = 10


class Cluster(Executor):
    """Dask's own executor waits for ever once its last worker is gone; this one fails with an `OSError`."""

    def __init__(self, client: Any, address: str) -> None:
        self._client = client
        self._address = address
        self._pending: dict[Future[Any], Any] = {}
        self.closed = Event()

    def worker_count(self) -> int:
        """Not threads, which take turns at running Python."""
        return len(self._client.nthreads())

    def submit(self, function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_running_or_notify_cancel()
        # Bound, so that Dask does not look for keys and tasks among the arguments.
        call = partial(_plainly, function, *arguments, **keywords)
        self._pending[future] = self._client.submit(call, pure=False)
        return future

    def collect(self) -> None:
        """Hand on results and failures, until the cluster is closed."""
        looked = manned = time.monotonic()
        while not self.closed.wait(0.02):
            try:
                for future, remote in list(self._pending.items()):
                    if remote.done():
                        future.set_result(remote.result(_PATIENCE_SECONDS * 6))
                        del self._pending[future]
                now = time.monotonic()
                if now - looked > 1:
                    looked, manned = now, now if not self._pending or self.worker_count() else manned
                if now - manned > _PATIENCE_SECONDS:
                    raise TimeoutError("it has no workers")
            except Exception as error:
                message = f"the cluster at `{self._address}` failed: {str(error) or type(error).__name__}"
                if isinstance(error, CancelledError | CommClosedError) or self._client.status != "running":
                    message = f"the connection to the Dask scheduler at `{self._address}` was lost"
                while self._pending:
                    self._pending.popitem()[0].set_exception(OSError(errno.EIO, message))
                manned = time.monotonic()


def _plainly(function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Any:
    """Dask never answers for a job whose traceback is too deep for it to send."""
    try:
        return function(*arguments, **keywords)
    except Exception as error:
        message = f"{type(error).__name__} on a worker: {error}"
    raise RuntimeError(message)


@contextmanager
def connected(address: str) -> Iterator[Cluster]:
    """Raises `OSError` if there is no scheduler at the address."""
    # Dask gives some of its loggers levels of their own, and we say in a sentence what they would.
    for name in ("distributed", "distributed.client", "tornado", "asyncio"):
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)
    try:
        client = distributed.Client(address, timeout=_PATIENCE_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise OSError(errno.EIO, f"cannot reach a Dask scheduler at `{address}`: {error}") from None
    cluster = Cluster(client, address)
    Thread(target=cluster.collect, daemon=True).start()
    with client:
        try:
            yield cluster
        finally:
            cluster.closed.set()
