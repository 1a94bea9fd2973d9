"""What student code logs, for `caplog` and `assertLogs`."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pytest
from _pytest import logging as plugin


class Logs:
    """Also a plugin: pytest's own would take over the loggers of the whole process."""

    def __init__(self, module: str) -> None:
        self.module = module
        self.emit = self._emit  # one object, so that the sandbox is told of it once

    @contextmanager
    def apart(self) -> Iterator[None]:
        """A suite has loggers of its own, so the grader's never get a student's text."""
        root = logging.root
        kept = root.level, root.handlers, root.manager.loggerDict
        root.handlers, root.manager.loggerDict = [logging.NullHandler()], {}
        root.setLevel(logging.WARNING)
        try:
            yield
        finally:
            level, root.handlers, root.manager.loggerDict = kept
            root.setLevel(level)

    def stage(self) -> tuple[Any, ...]:
        """Where the sandbox is to send its records, and the levels that the test has set."""
        loggers = [logging.root, *logging.root.manager.loggerDict.values()]
        levels = ((x.name, x.level) for x in loggers if isinstance(x, logging.Logger) and x.level)
        return self.emit, *(("student" if n == self.module else n, level) for n, level in levels)

    def _emit(self, name: str, level: int, message: str, trace: str) -> None:
        name = self.module if name == "student" else str(name)[:100]
        record = logging.LogRecord(name, int(level), "", 0, str(message), None, None)
        record.exc_text = str(trace) or None
        logging.getLogger(name).handle(record)

    @pytest.fixture
    def caplog(self, request: pytest.FixtureRequest) -> Iterator[pytest.LogCaptureFixture]:
        handler = request.node.stash[plugin.caplog_handler_key] = plugin.LogCaptureHandler()
        request.node.stash[plugin.caplog_records_key] = {"call": handler.records}
        handler.setFormatter(logging.Formatter(plugin.DEFAULT_LOG_FORMAT))
        fixture = pytest.LogCaptureFixture(request.node, _ispytest=True)
        with plugin.catching_logs(handler):
            yield fixture
        fixture._finalize()
