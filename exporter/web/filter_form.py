"""The front page's filter: a plain GET form, whose fields are the API's parameters."""

from collections.abc import Iterable, Mapping, Sequence

from exporter.findings.model import Overview
from exporter.history.model import FindingFilter
from exporter.signals.rollouts.blame import Blame
from exporter.web import links
from exporter.web.markup import Html, tag


def filter_form(wanted: FindingFilter, overview: Overview, stored: Mapping[str, Sequence[str]]) -> Html:
    """It offers what the cluster has now, and the `stored` values of past findings."""
    choices: dict[str, Iterable[str]] = {
        "operator": (each.operator for each in overview.operators),
        "namespace": (each.labels.get("object_namespace", "") for each in overview.suspects),
        "kind": (each.kind for each in overview.kinds if each.suspects or (each.custom and each.objects)),
        "blame": Blame,
        "status": ("open", "ended"),
    }
    teams = {each.team for each in overview.operators if each.team}
    teams |= {each.team for each in overview.suspects if each.team}
    if teams or stored.get("team"):
        choices["team"] = teams
    given = links.parameters_of(wanted)
    menus = (_menu(name, {*values, *stored.get(name, ())}, given.get(name, "")) for name, values in choices.items())
    # The other parameters show only once a link has set them. A new filter starts on the first page.
    boxes = (
        tag("label", name.capitalize(), tag("input", name=name, value=value))
        for name, value in given.items()
        if name not in choices and name != "offset"
    )
    actions = tag("div", tag("button", "Filter"), tag("a", "Clear", href=links.HERE) if given else None)
    return tag("form", menus, boxes, actions, action=links.HERE, role="search", aria_label="Filter")


def _menu(name: str, values: set[str], given: str) -> Html:
    chosen = next((value for value in values if value.lower() == given.lower()), given)
    options = (
        tag("option", value or "all", value=value, **({"selected": ""} if value == chosen else {}))
        for value in sorted(values | {"", chosen})
    )
    return tag("label", name.capitalize(), tag("select", options, name=name))
