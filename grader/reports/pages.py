"""Jinja templates, for every package that writes a page.

A template sees `lang` and `_()`. A `Text` is shown in the page's language, users' text is made
printable, and an undefined name is an error. Filters: `code` (backticks become <code>), `number`,
`mark(out_of)`, `tone(out_of)`, `status` (of an exercise's result), `python`, `svg` (an image's
address), `markdown`, and `text` (a Text as a string).
"""

import marshal
from base64 import b64encode
from collections.abc import Callable, Mapping, MutableMapping
from functools import lru_cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

import jinja2
from markupsafe import Markup, escape

from grader.core.cache import cached, digest
from grader.core.i18n import Catalogue, Text, number, printable
from grader.core.paths import BUNDLED
from grader.core.results import Result
from grader.reports import listing, python_text, wording

if TYPE_CHECKING:
    from grader.course.records import Course
    from grader.course.snapshot import Snapshot


def render(
    template: str, lang: str, catalogue: Catalogue, course: "Course | None" = None, **values: Any
) -> str:
    """A template of the course's `templates/` folder, or else of the bundled one."""
    environment = _environment(lang, catalogue, course.snapshot if course else None)
    return environment.get_template(template).render(values)


def report_html(
    result: Result,
    lang: str,
    course: "Course | None" = None,
    *,
    comment: str = "",
    adjusted: Mapping[str, float] | None = None,
) -> str:
    """One page that needs no other file. `comment` and `adjusted` are the teacher's: points by
    exercise id, or by "" for the total."""
    values = {"result": result, "comment": comment, "adjusted": adjusted}
    return render("report/page.html", lang, wording._, course, **values)


class _Loader(jinja2.FileSystemLoader):
    """Keeps compiled templates in the grader's cache: compiling takes longer than grading."""

    def __init__(self, snapshot: "Snapshot | None") -> None:
        super().__init__(BUNDLED / "templates")
        self.files = snapshot.files if snapshot else {}

    def get_source(
        self, environment: jinja2.Environment, template: str
    ) -> tuple[str, str, Callable[[], bool]]:
        if (path := f"templates/{template}") in self.files:
            return self.files[path].decode(), path, lambda: True
        return super().get_source(environment, template)

    def load(
        self,
        environment: jinja2.Environment,
        name: str,
        globals: MutableMapping[str, Any] | None = None,
    ) -> jinja2.Template:
        source, path, _fresh = self.get_source(environment, name)
        # Jinja applies filters to constants as it compiles, so the language is part of the key.
        key = digest(source, name, path, environment.globals["lang"], jinja2.__version__)
        code = cached(
            "templates", key, lambda: marshal.dumps(environment.compile(source, name, path))
        )
        return jinja2.Template.from_code(environment, marshal.loads(code), globals or {})


def _layout(text: str) -> Markup:
    """The attributes of a `pre`. A table of text is unreadable once its lines are wrapped, so it
    scrolls instead, and the keyboard can reach it."""
    return Markup(' data-table tabindex="0"' if "-+-" in text else "")


@lru_cache(maxsize=32)
def _environment(
    lang: str, catalogue: Catalogue, snapshot: "Snapshot | None"
) -> jinja2.Environment:
    def shown(value: object) -> object:
        if isinstance(value, Text):
            value = value[lang]
        if type(value) is str and not value.isprintable():
            return printable(value.replace("\r\n", "\n"))
        return value

    environment = jinja2.Environment(
        loader=_Loader(snapshot),
        autoescape=jinja2.select_autoescape(["html", "xml", "svg"]),
        undefined=jinja2.StrictUndefined,
        finalize=shown,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    environment.globals.update(
        lang=lang,
        _=_translator(catalogue, lang),
        # Shared macros keep their own catalogue, whichever package's page they are part of.
        render_gettext=_translator(wording._, lang),
        wording=wording,
        listing=lambda result: listing.listing(result, lang),
        # It is imported late, since reports do not need it.
        statements=lambda: import_module("grader.reports.statement"),
        python_text=python_text,
    )
    environment.filters.update(
        text=shown,
        code=lambda text: _with_code(str(escape(shown(text)))),
        number=lambda value: "–" if value is None else number(value)[lang],
        mark=lambda score, out_of: wording.mark(score, out_of, lang),
        tone=wording.tone,
        status=wording.status,
        python=listing.highlight,
        layout=lambda text: _layout(str(shown(text))),
        svg=lambda figure: image_address(figure[lang] if isinstance(figure, Text) else figure),
        markdown=lambda text, level=1: _markdown(str(shown(text)), level),
    )
    return environment


def _translator(catalogue: Catalogue, lang: str) -> Callable[..., str]:
    return lambda message, /, **values: catalogue(message, **values)[lang]


@lru_cache(maxsize=1024)  # Every report of a class has the same titles.
def _with_code(html: str) -> Markup:
    parts = wording.CODE_SPAN.split(html)  # Prose and code alternate.
    parts[::2] = map(wording.unbreakable, parts[::2])
    parts[1::2] = (f"<code>{code}</code>" for code in parts[1::2])
    return Markup("".join(parts))


def image_address(svg: str) -> Markup:
    """As an image, an SVG runs no script and loads nothing."""
    return Markup("data:image/svg+xml;base64," + b64encode(svg.encode(errors="replace")).decode())


def _markdown(text: str, level: int) -> Markup:
    from grader.reports.prose import to_html

    return to_html(text, level)
