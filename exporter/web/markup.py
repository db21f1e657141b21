"""Builds HTML in which whatever was not made here stays text."""

from collections.abc import Iterable
from html import escape
from typing import TypeAlias

from exporter.common.text import printable

_LONGEST_TEXT = 1000


class Html(str):
    """Markup that is safe as it stands."""


Content: TypeAlias = "str | Iterable[Content] | None"


def tag(name: str, *content: Content, **attributes: str) -> Html:
    """`name` may carry classes, as in `td.number`."""
    name, *classes = name.split(".")
    if classes:
        attributes["class"] = " ".join(classes)
    listed = "".join(f' {key}="{escape(value)}"' for key, value in attributes.items())
    return Html(f"<{name}{listed}>{_markup(content)}</{name}>")


def _markup(content: Content) -> str:
    if isinstance(content, Html):
        return content
    if isinstance(content, str):
        return escape(printable(content, _LONGEST_TEXT))
    return "".join(map(_markup, content or ()))
