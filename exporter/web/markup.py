"""Builds HTML in which every string is escaped by default, so that a name from the cluster cannot become markup."""

from collections.abc import Iterable
from html import escape
from typing import TypeAlias

from exporter.common.text import printable

_MAX_TEXT_LENGTH = 1000


class Html(str):
    """A string of HTML that is already safe, which `tag` does not escape again."""


Content: TypeAlias = "str | Iterable[Content] | None"


def tag(name: str, /, *content: Content, **attributes: str) -> Html:
    """An element with its content escaped. `name` may carry classes, as in `td.number`.

    An underscore in an attribute's name stands for a hyphen.
    """
    name, *classes = name.split(".")
    if classes:
        attributes["class"] = " ".join(classes)
    rendered_attributes = "".join(f' {key.replace("_", "-")}="{escape(value)}"' for key, value in attributes.items())
    end = "" if name == "input" else f"</{name}>"
    return Html(f"<{name}{rendered_attributes}>{_render(content)}{end}")


def _render(content: Content) -> str:
    if isinstance(content, Html):
        return content
    if isinstance(content, str):
        return escape(printable(content, _MAX_TEXT_LENGTH))
    return "".join(map(_render, content or ()))
