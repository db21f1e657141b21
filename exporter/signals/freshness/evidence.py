"""The interface between the watch-freshness signal and its ways of telling that an object is ignored."""

from collections.abc import Callable, Collection, Mapping

from exporter.objects.facts import Observer, Part, Write
from exporter.objects.managers import is_general_tool
from exporter.objects.records import Kind, Record

# Called when an operator shows that it has seen a change. It gets the object, the time, and how many seconds the answer
# took, or None unless the exporter saw both the change and the answer happen.
Answered = Callable[[Record, float, float | None], None]


class Evidence(Observer):
    """One way of telling that an object is waiting for its operator to answer a creation or an edit."""

    def pending(self, kind: Kind) -> Mapping[Record, float]:
        """The objects that are waiting, and since when. It leaves out those whose watch is down."""
        raise NotImplementedError

    def may_be_at_work(self, kind: Kind, pending: Collection[Record]) -> Collection[Record]:
        """Those of `pending` on which the operator may be working without a word. They get as long as a rollout."""
        return ()


def is_nudge(write: Write) -> bool:
    """Whether a person or a deploy tool only annotated the object, as people do when its operator ignores it."""
    manager = write.manager
    return write.part is Part.METADATA and is_general_tool(manager) and manager not in write.record.roles.status_writers
