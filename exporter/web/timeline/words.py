"""A timeline's entries in words, for the list and for the drawing's tooltips."""

from exporter.findings import wording
from exporter.history.model import Entry, EntryType, ObjectName


def sentence(entry: Entry) -> str:
    """What happened, without its time and its paths."""
    by = f" by {entry.by}" if entry.by else ""
    lasted = wording.age(max(entry.until - entry.at, 0))
    match entry.type:
        case EntryType.CREATED | EntryType.DELETED:
            text = f"{entry.type.capitalize()}{by}"
        case EntryType.CHILD_CREATED:
            text = f"Child {child(entry.target)} created{by}"
        case EntryType.CHILD_DELETED:
            text = f"Child {child(entry.target)} deleted{by}"
        case EntryType.WRITE:
            whose = f" of {child(entry.target)}" if entry.target else ""
            idle = " with nothing new" if entry.is_idle else ""
            text = f"{writer(entry.by)} wrote the {entry.part}{whose}{idle}"
        case EntryType.STATE:
            reasons = ": ".join(filter(None, (entry.reason, entry.cause)))
            text = f"{'Was' if entry.is_inferred else 'Became'} {entry.state}" + (f" ({reasons})" if reasons else "")
        case EntryType.ROLLOUT:
            text = "The operator was rolled out" + (f", at version {entry.version}" if entry.version else "")
        case EntryType.BLIND:
            return f"The exporter was blind to {child(entry.target)} for {lasted} ({entry.reason})"
        case EntryType.GAP:
            return f"The exporter was not running for {lasted}"
        case EntryType.OMITTED:
            return f"{wording.count(entry.count, 'entry', 'entries')} from these {lasted} left out, to save room"
    if entry.count > 1:
        text += f", {entry.count:,} times in {lasted}"
    return text + (" [inferred]" if entry.is_inferred else "")


def writer(manager: str) -> str:
    return manager or "An unknown writer"


def child(target: ObjectName | None) -> str:
    return f"{target.kind} {target.name}".strip() if target else ""
