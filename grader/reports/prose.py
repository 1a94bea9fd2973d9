"""Authors' Markdown as HTML that needs no network, script, font or style attribute."""

import mimetypes
from base64 import b64encode
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote, urlsplit
from xml.etree.ElementTree import tostring

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

from grader.core.errors import InputError
from grader.reports.listing import highlight
from grader.reports.wording import _, unbreakable

if TYPE_CHECKING:
    from grader.course.sources import Sources


def to_html(text: str, level: int = 1, sources: "Sources | None" = None) -> Markup:
    """The text's top headings go just below `level`. Its images are read from `sources`.
    HTML in the text stays text."""
    parser = _parser()
    tokens = parser.parse(text)
    headings = [token for token in tokens if token.type in ("heading_open", "heading_close")]
    top = min((int(token.tag[1]) for token in headings), default=1)
    for token in headings:
        token.tag = f"h{min(int(token.tag[1]) - top + level + 1, 6)}"
    for token in tokens:
        if style := token.attrs.pop("style", None):  # a column's "text-align:right"
            token.attrs["class"] = str(style).partition(":")[2]
        for child in token.children or ():
            if child.type == "text":
                child.content = unbreakable(child.content)
    html = parser.renderer.render(tokens, parser.options, {"sources": sources})
    html = html.replace("<table>", '<div class="scroll" tabindex="0"><table>')
    return Markup(html.replace("</table>", "</table></div>"))


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False, "highlight": _code})
    parser.enable(["table", "strikethrough"])
    # A formula touches its dollars, so that "$5 or $6" is not one.
    dollarmath_plugin(
        parser, allow_labels=False, allow_space=False, double_inline=True, renderer=_maths
    )
    parser.add_render_rule("image", _image)
    return parser


def _code(code: str, language: str, _attributes: str) -> str:
    return str(highlight(code.rstrip("\n"))) if language in ("python", "py", "pycon") else ""


def _maths(latex: str, options: dict[str, Any]) -> str:
    from latex2mathml.converter import convert_to_element

    try:
        math = convert_to_element(latex, display="block" if options["display_mode"] else "inline")
    except Exception as error:  # The library's errors have no common base.
        text = _("The formula `{latex}` cannot be read. Check its braces.", latex=latex)
        raise InputError(text) from error
    for element in math.iter():
        element.attrib.pop("style", None)
        element.attrib.pop("href", None)
        if element.tag == "mrow" and [child.tag for child in element] == ["mo"]:
            element[0].attrib.update(lspace="0", rspace="0")  # the decimal comma of 0{,}5
    # The library's own `convert` unescapes everything, a `<` inside \text included. Only the
    # character references that it puts in the tree need that.
    return tostring(math, encoding="unicode").replace("&amp;#x", "&#x")


def _image(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    """An image of the course goes into the page. One from elsewhere becomes a link."""
    address = str(tokens[index].attrs["src"])
    words = tokens[index].content
    if not address.startswith("data:"):
        if urlsplit(address).scheme or env["sources"] is None:
            return str(Markup('<a href="{}">{}</a>').format(address, words or address))
        address = _embedded(env["sources"], unquote(address))
    return str(Markup('<img src="{}" alt="{}">').format(address, words))


def _embedded(sources: "Sources", name: str) -> str:
    data = sources.snapshot.files.get(sources.find(name))
    kind = mimetypes.guess_type(name)[0] or ""
    if data is None or not kind.startswith("image/"):
        raise InputError(_("There is no image `{name}` under `exercises/`.", name=name))
    return f"data:{kind};base64,{b64encode(data).decode()}"
