"""What every page shares: the document around it, its style, and the policy that allows nothing else."""

import base64
import hashlib
from importlib.resources import files

from exporter import __version__
from exporter.signals.history_health import StorageProblem, StorageStatus
from exporter.web.markup import Content, Html, tag

_STYLE = "".join(files(__package__).joinpath(name).read_text(encoding="utf-8") for name in ("page.css", "drawing.css"))
_STYLE_HASH = base64.b64encode(hashlib.sha256(_STYLE.encode()).digest()).decode()
HEADERS = {
    "Content-Security-Policy": f"default-src 'none'; style-src 'sha256-{_STYLE_HASH}'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}
_META = Html('<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">')
_STORAGE_PROBLEMS = {
    StorageProblem.STARTING: "it is still being checked",
    StorageProblem.LOCKED: "another process is using it",
    StorageProblem.FULL: "its disk is full",
    StorageProblem.UNWRITABLE: "it cannot be written",
    StorageProblem.NEWER_FORMAT: "a newer release wrote it",
}


def document(title: str, root: str, main: Content, footer: Content = None) -> str:
    """`root` is the way from this page to `/`."""
    head = tag("head", _META, tag("title", f"{title} - reconcile-exporter"), tag("style", Html(_STYLE)))
    home = tag("span", tag("a.home", "reconcile-exporter", href=root), " ", tag("span.muted", __version__))
    routes = tag("nav", (tag("a", f"/{route}", href=root + route) for route in ("metrics", "healthz", "readyz")))
    body = tag("body", tag("header", home, routes), tag("main", main), tag("footer", footer))
    return "<!doctype html>" + tag("html", head, body, lang="en")


def verdict(tone: str, headline: Content, *details: Content) -> Html:
    return tag(f"div.verdict.{tone}", tag("h1", headline), (tag("p", detail) for detail in details if detail))


def refusal(headline: str, root: str, *details: Content) -> str:
    """The page for a request that cannot be answered."""
    return document(headline, root, verdict("warn", headline, *details, tag("a", "All findings", href=root)))


def storage_note(status: StorageStatus) -> Html | None:
    """Says so if the history is not safe on a disk."""
    if status.path is None:
        text = "The history is only in memory, so a restart forgets it. --storage.path keeps it."
        return tag("p.muted", text, id="storage")
    if status.problem is not None:
        why = _STORAGE_PROBLEMS[status.problem] + (f" ({status.detail})" if status.detail else "")
        text = f"The history is only in memory for now. The store in {status.path} is not used: {why}."
    elif status.set_aside:
        text = f"An earlier history in {status.path} was spoilt, or from another cluster, and was moved aside."
    else:
        return None
    return tag("p.notice.warn", text, id="storage")
