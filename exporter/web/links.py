"""Addresses within the exporter. All are relative, so that they work behind a proxy that adds a prefix."""

from collections.abc import Mapping
from urllib.parse import quote, urlencode

from msgspec.structs import asdict, astuple

from exporter.history.model import FindingFilter, ObjectName
from exporter.web.api import NONE

# The way to `/` from the front page, and from an object's page.
HERE, ABOVE_OBJECT = "./", "../../../../"


def to_object(name: ObjectName) -> str:
    return "objects/" + "/".join(quote(part or NONE, safe="") for part in astuple(name))


def to_runbook(alert: str) -> str:
    return f"runbooks/{quote(alert, safe='')}.md"


def to_findings(wanted: FindingFilter) -> str:
    return f"?{urlencode(parameters_of(wanted), safe='/')}"


def parameters_of(wanted: FindingFilter) -> dict[str, str]:
    """Those that differ from their defaults."""
    defaults = asdict(FindingFilter())
    return {name: str(value) for name, value in asdict(wanted).items() if value != defaults[name]}


def object_in(labels: Mapping[str, str]) -> ObjectName | None:
    if not labels.get("object_name"):
        return None
    return ObjectName(labels["group"], labels["kind"], labels["object_namespace"], labels["object_name"])
