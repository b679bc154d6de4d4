"""Markdown from people and models as safe HTML."""

import re
from functools import cache
from typing import TYPE_CHECKING, Any

import nh3
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_RELATIVE_LINK = re.compile(r'<a href="(?![\w+.-]+:|[#/?"])')
_ATTRIBUTES = {"a": {"href", "title"}, "ol": {"start"}, "*": {"data-line", "align"}}
_CHINESE = re.compile(r"[\u3000-\u9fff\uff00-\uffef]")


def render(text: str, link_base: str = "") -> SafeString:
    """HTML in the text stays text, and an image becomes a link, so that reading loads nothing from elsewhere.

    Each block carries its first source line in `data-line`. `link_base` goes before each relative link.
    """
    parser = _parser()
    tokens = parser.parse(text)
    for token in tokens:
        if token.map and token.type != "inline":
            token.attrSet("data-line", token.map[0] + 1)
        # A table's alignment comes as a style, which the Content-Security-Policy forbids.
        if style := token.attrGet("style"):
            token.attrSet("align", str(style).removeprefix("text-align:"))
    html = parser.renderer.render(tokens, parser.options, {})
    if link_base:
        html = _RELATIVE_LINK.sub(lambda link: link[0] + escape(link_base), html)
    # A wide block scrolls, and that must work by keyboard too.
    focusable = {"pre": {"tabindex": "0"}, "table": {"tabindex": "0"}}
    return mark_safe(nh3.clean(html, attributes=_ATTRIBUTES, set_tag_attribute_values=focusable))


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    parser = MarkdownIt("js-default", {"breaks": True})
    parser.add_render_rule("image", _image_as_link)
    parser.inline.ruler.at("emphasis", _emphasis)
    return parser


def _emphasis(state: Any, silent: bool) -> bool:
    """CommonMark wants a space after `**注意：**`, and Chinese has none."""
    from markdown_it.rules_inline.emphasis import tokenize

    start, known = state.pos, len(state.delimiters)
    if not tokenize(state, silent):
        return False
    around = (state.src[start - 1 : start] + state.src[state.pos : state.pos + 1]).strip()
    if state.src[start] == "*" and len(around) == 2 and _CHINESE.search(around):
        for delimiter in state.delimiters[known:]:
            delimiter.open = delimiter.close = True
    return True


def _image_as_link(renderer: Any, tokens: Any, index: int, options: Any, env: Any) -> str:
    source = tokens[index].attrGet("src")
    return f'<a href="{escape(source)}">{escape(tokens[index].content or source)}</a>'
