"""Workers on a Dask cluster. They need the grader installed, and no shared disk."""

import logging
from concurrent.futures import Executor
from contextlib import suppress
from typing import Any

from grader.core.errors import InputError
from grader.core.i18n import Catalogue
from grader.workers.worker import CourseKey, release

_ = Catalogue("workers")

PATIENCE = 30  # seconds


class Cluster:
    def __init__(self, address: str, jobs: int | None) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError(_("`--scheduler` needs the extra `dask`: install it first.")) from None
        dask: Any = distributed
        self.deaths: tuple[type[BaseException], ...] = (dask.KilledWorker,)
        # Dask would report a lost connection with a page of tracebacks.
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
        try:
            self._client = dask.Client(address, timeout=PATIENCE, set_as_default=False)
        except (OSError, ValueError) as error:
            text = _(
                "Cannot reach the scheduler {address}: {reason}", address=address, reason=error
            )
            raise InputError(text) from None
        try:
            self._client.wait_for_workers(1, timeout=PATIENCE)
        except TimeoutError:
            self._client.close()
            raise InputError(_("The scheduler {address} has no worker.", address=address)) from None
        self.count: int = jobs or len(self._client.nthreads())
        # Two calls for each worker, so that one travels while the other runs.
        self.size = jobs or 2 * self.count
        self.own_cores: list[int] = []

    def executor(self) -> Executor:
        executor: Executor = self._client.get_executor(pure=False)
        return executor

    def close(self, courses: list[CourseKey], *, now: bool) -> None:
        if not now:  # Otherwise a worker would first have to finish its call.
            with suppress(Exception):  # The marks are stored, whatever became of the cluster.
                self._client.run(release, courses)
        self._client.close()
