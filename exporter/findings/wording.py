"""The words that the page and the report share."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from exporter.common.durations import spell
from exporter.findings.model import BlindSpot, Overview, Standing, Suspect, Unit
from exporter.kube.failures import Reason

LISTING = "listing"
CANARY = "canary"
NO_FOR = "An alert also waits some minutes before it fires: its 'for' cannot be applied here."

_CAUSES: dict[str, str] = {
    LISTING: "The list is still running.",
    CANARY: "The canary is not found or cannot be changed, so the operator's watch is not tested.",
    Reason.FORBIDDEN: "The rights to list and watch are missing.",
    Reason.UNREACHABLE: "The API server cannot be reached. Check the network, and the kubeconfig's context.",
    Reason.TLS: "TLS with the API server failed. Check the kubeconfig's certificates.",
    Reason.CREDENTIALS: "The credentials cannot be loaded. Check the token file or the exec plugin.",
    Reason.UNAUTHORIZED: "The API server refuses the credentials. They may have expired.",
    Reason.NOT_FOUND: "The API server does not serve the kind.",
    Reason.EXPIRED: "The watch fell too far behind, and starts again with a list.",
    Reason.THROTTLED: "The API server asks for patience.",
    Reason.SERVER_ERROR: "The API server fails. The kind's conversion webhook may be down.",
    Reason.TIMEOUT: "The API server does not answer in time.",
    Reason.DISCONNECTED: "The connection was lost.",
}
_NOUNS = {
    Unit.REVERTS: ("revert", "reverts"),
    Unit.RESTARTS: ("restart", "restarts"),
    Unit.RECREATIONS: ("recreation", "recreations"),
    Unit.CHILDREN: ("child", "children"),
    Unit.READY_PODS: ("ready pod", "ready pods"),
}


def count(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def age(seconds: float) -> str:
    """In its two largest units."""
    step = 3600 if seconds >= 86_400 else 60 if seconds >= 3600 else 1
    return spell(seconds // step * step)


def figure(value: float | None, unit: Unit) -> str:
    if value is None:
        return "-"
    match unit:
        case Unit.SECONDS:
            return age(value)
        case Unit.PER_SECOND:
            return f"{round(value, 2):g}/s"
        case Unit.BYTES:
            return f"{value / 1024:,.0f} KiB"
    return count(round(value), *_NOUNS[unit])


def standing(suspect: Suspect) -> str:
    return {
        Standing.FAULT: "Past the threshold",
        Standing.COVERED: f"Gives way to {suspect.gives_way_to}",
        Standing.MEASURING: "Awaits a second reading",
        Standing.BELOW: "No alert yet",
    }[suspect.standing]


def kind_name(labels: Mapping[str, str]) -> str:
    return ".".join(filter(None, (labels["kind"], labels["group"])))


def qualified(namespace: str, name: str) -> str:
    return f"{namespace}/{name}" if namespace else name


def headline(overview: Overview) -> str:
    blind = len({spot.kind for spot in overview.blind})
    if overview.faults:
        return count(overview.faults, "fault") + (f", and blind to {count(blind, 'kind')}" if blind else "")
    if overview.saw_nothing:
        return f"No custom resource can be seen: blind to {count(blind, 'kind')}"
    return f"No fault in sight, but blind to {count(blind, 'kind')}" if blind else "No faults"


def coverage(overview: Overview) -> str:
    seen = [kind.objects for kind in overview.kinds if kind.custom and kind.objects is not None]
    operators = count(len(overview.operators), "operator")
    return f"{count(sum(seen), 'custom resource')} of {count(len(seen), 'kind')}, {operators} identified"


def dropped(overview: Overview) -> str:
    return f"The caps on suspects keep out {overview.suspects_dropped:,} more."


def cause(reason: str) -> str:
    return _CAUSES.get(reason, "The exporter's log has the details.")


def by_reason(spots: Iterable[BlindSpot]) -> dict[str, list[str]]:
    names = defaultdict(list)
    for spot in spots:
        names[spot.reason].append(f"{spot.kind} (in {', '.join(spot.namespaces)})" if spot.namespaces else spot.kind)
    return names
