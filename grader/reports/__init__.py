"""Stubs, statements and reports. Each name is imported on first use, so that a text or JSON
report never pays for Jinja or Markdown."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from grader.reports.as_json import report_json as report_json
    from grader.reports.as_text import report_text as report_text
    from grader.reports.gradescope import report_gradescope as report_gradescope
    from grader.reports.junit import report_junit as report_junit
    from grader.reports.pages import report_html as report_html
    from grader.reports.statement import statement_html as statement_html
    from grader.reports.stub import stub_files as stub_files

_HOMES = {
    "report_html": "pages",
    "report_json": "as_json",
    "report_text": "as_text",
    "report_gradescope": "gradescope",
    "report_junit": "junit",
    "statement_html": "statement",
    "stub_files": "stub",
}

if not TYPE_CHECKING:  # Otherwise mypy would accept any name.

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
