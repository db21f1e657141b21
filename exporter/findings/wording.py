"""The words that the page and the report share."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from exporter.common.durations import spell
from exporter.findings.model import BlindSpot, Overview, Standing, Suspect, Unit
from exporter.findings.sample_history import Series
from exporter.kube.failures import Reason
from exporter.signals.support.metrics import OBJECT, TARGET

# The reasons of a blind spot, beside those of a failed watch.
LISTING = "listing"
CANARY = "canary"
NOT_IN_DUMP = "not_in_dump"
NOT_GRANTED = "not granted"
ABOUT_WAITS = "What was found in the first minute counts at once: an alert's 'for' cannot be applied to it."

_CAUSES: dict[str, str] = {
    LISTING: "The list is still running.",
    CANARY: "The canary is not found or cannot be changed, so the operator's watch is not tested.",
    NOT_IN_DUMP: "The dump lacks some of an operator's Pods, so it does not show whether that is up.",
    NOT_GRANTED: "The exporter's role does not cover these. If they do not matter, name them in watch.exclude.",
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
    Reason.BEHIND: "Events come faster than the exporter reads them. It needs more CPU, or fewer kinds.",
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


def first_few(names: Sequence[str], most: int) -> str:
    """Such as "a, b and 4 more"."""
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def age(seconds: float) -> str:
    """A duration in its two largest units, such as 2h15m."""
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
        case Unit.COUNT:
            return f"{value:,.0f}"
    return count(round(value), *_NOUNS[unit])


def standing(suspect: Suspect) -> str:
    return {
        Standing.FAULT: "Past the threshold",
        Standing.PENDING: f"A fault if it lasts {age(suspect.wait_seconds)}",
        Standing.COVERED: f"Gives way to {suspect.gives_way_to}",
        Standing.MEASURING: "Awaits a second reading",
        Standing.BELOW: "No alert yet",
    }[suspect.standing]


def kind_name(labels: Mapping[str, str]) -> str:
    return ".".join(filter(None, (labels["kind"], labels["group"])))


def qualified(namespace: str, name: str) -> str:
    return f"{namespace}/{name}" if namespace else name


def target_name(series: Series) -> str:
    """The object in a series' TARGET labels, such as `Deployment.apps shop/web`."""
    group, kind, namespace, name = series.on(TARGET)
    return f"{kind_name({'group': group, 'kind': kind})} {qualified(namespace, name)}"


def field_name(series: Series) -> str:
    """The field in a series' labels, with its object if that is a child of the suspect."""
    is_on_itself = series.on(TARGET) == series.on(OBJECT)
    return series.labels["field"] + ("" if is_on_itself else f" of {target_name(series)}")


def headline(overview: Overview) -> str:
    blind = len({spot.kind for spot in overview.blind})
    if overview.faults:
        own = sum(each.standing is Standing.FAULT and each.blame == "object" for each in overview.suspects)
        faults = count(overview.faults, "fault") + (f" ({own:,} in objects' own specs)" if own else "")
        return faults + (f", and blind to {count(blind, 'kind')}" if blind else "")
    if overview.saw_nothing:
        return f"No custom resource can be seen: blind to {count(blind, 'kind')}"
    if blind:
        return f"No fault in sight, but blind to {count(blind, 'kind')}"
    failed = len(overview.failed_signals)
    return f"No fault in sight, but {count(failed, 'signal')} failed" if failed else "No faults"


def failed_signals(overview: Overview) -> str:
    names = ", ".join(overview.failed_signals)
    return f"These signals hit a bug in the exporter, so suspects may be missing: {names}. The log says where."


def coverage(overview: Overview) -> str:
    seen = [kind.objects for kind in overview.kinds if kind.custom and kind.objects is not None]
    operators = count(len(overview.operators), "operator")
    return f"{count(sum(seen), 'custom resource')} of {count(len(seen), 'kind')}, {operators} identified"


def dropped(overview: Overview) -> str:
    return f"The caps on suspects keep out {overview.suspects_dropped:,} more."


def silences(overview: Overview) -> str | None:
    statuses = Counter(silence.status for silence in overview.silences)
    told = [f"{count(statuses['active'], 'silence')} in force"] if statuses["active"] else []
    if statuses["invalid"]:
        told.append(f"{count(statuses['invalid'], 'object')} with a silence that is wrongly written, and does nothing")
    return f"{'; '.join(told)}." if told else None


def cause(reason: str) -> str:
    return _CAUSES.get(reason, "The exporter's log has the details.")


def by_reason(spots: Iterable[BlindSpot]) -> dict[str, list[str]]:
    names = defaultdict(list)
    for spot in spots:
        names[spot.reason].append(f"{spot.kind} (in {', '.join(spot.namespaces)})" if spot.namespaces else spot.kind)
    return names
