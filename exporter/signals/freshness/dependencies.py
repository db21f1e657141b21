"""An operator rightly ignores an object whose parent or controller is not there, such as a route with no Gateway.

Which fields name those differs from kind to kind. So this looks at what the kind's answered objects name.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice

from exporter.objects.digest import field_hashes, is_hash_of
from exporter.objects.mentions import mention_of
from exporter.objects.records import Kind, Record
from exporter.state.verdict import State

# These bound the cost: the answered objects that are compared, and the possible parents of each kind.
MAX_ANSWERED = 20
MAX_PARENTS = 500

# A field that says which controller is to act on the object.
_CHOOSES_A_CONTROLLER = re.compile(r"(?i)(class(name|ref\.name)?|controller(name|id)?|managed-?by|provisioner)$")
# Classes that an operator only passes on to its Pods, its volumes or a cloud.
_PASSED_ON = re.compile(r"(?i)(storage|priority|runtime|attributes|instance)_?class(name)?$")
_REFERS_TO_AN_OBJECT = re.compile(r"(?i)(refs?(\[\])?\.name|ref|(?<=[a-z])name|\.name)$")


def chosen_class(record: Record, classes: Iterable[Record]) -> Record | None:
    """The one among `classes` that the object's spec chooses to have itself handled by, as a Gateway does its class."""
    fields = record.kind.tree.fields
    hashes = field_hashes(record.spec_digest).items()
    choices = [value for number, value in hashes if _CHOOSES_A_CONTROLLER.search(fields[number].path)]
    return next((each for each in classes if any(is_hash_of(choice, each.name) for choice in choices)), None)


def without_detached(
    lagging: Mapping[Record, float], kind: Kind, kinds: Callable[[], Iterable[Kind]]
) -> Mapping[Record, float]:
    """Leaves out the routes whose `parentRefs` name nothing that is served. Only a parent's controller answers one."""
    spec = kind.tree.root.children.get("spec")
    if not lagging or spec is None or "parentRefs" not in spec.children:
        return lagging
    relatives = [each for each in kinds() if each is not kind and each.resource.group == kind.resource.group]
    if not relatives or sum(each.size for each in relatives) > MAX_PARENTS:
        return lagging
    served = [
        mention_of(parent.name)
        for relative in relatives
        for parent in relative.records()
        if parent.verdict.state is not State.PAUSED
    ]
    return {record: at for record, at in lagging.items() if any(name in record.mentions for name in served)}


class Dependencies:
    """What a kind's answered objects depend on: the controllers that they choose, and the parents that they name."""

    def __init__(self, answered: Sequence[Record], kinds: Iterable[Kind], is_served: Callable[[Record], bool]) -> None:
        """`is_served` says whether a possible parent has itself been taken up by its operator."""
        self._answered = answered
        self._is_served = is_served
        self._values: defaultdict[int, list[int]] = defaultdict(list)
        for record in answered:
            for number, value in field_hashes(record.spec_digest).items():
                self._values[number].append(value)
        own = answered[0].kind
        relatives = [kind for kind in kinds if kind is not own and kind.resource.group == own.resource.group]
        # The kinds of which every answered object names one.
        self._parent_kinds = [
            kind for kind in relatives if all(self._parents(record, kind) for record in answered[:MAX_ANSWERED])
        ]

    def waiting_since(self, record: Record) -> float | None:
        """Since when the object has had all that it needs for an answer. None if it still lacks something."""
        parents = [self._parents(record, kind) for kind in self._parent_kinds]
        if not all(parents) or self._names_a_stranger(record, has_parents=bool(parents)):
            return None
        return max([record.created_at, *(min(parent.created_at for parent in some) for some in parents)])

    def _parents(self, record: Record, kind: Kind) -> list[Record]:
        near = (stream.namespaces.get(record.namespace, {}).values() for stream in kind.streams.values())
        candidates = {
            *islice(kind.records(), MAX_PARENTS),
            *(each for some in near for each in islice(some, MAX_PARENTS)),
        }
        return [each for each in candidates if mention_of(each.name) in record.mentions and self._is_served(each)]

    def _names_a_stranger(self, record: Record, *, has_parents: bool) -> bool:
        """Whether it chooses a controller that no answered object does, or refers to something new where they share."""
        fields = record.kind.tree.fields
        for number, value in field_hashes(record.spec_digest).items():
            known, path = self._values.get(number, []), fields[number].path
            if value in known or _PASSED_ON.search(path):
                continue
            if _CHOOSES_A_CONTROLLER.search(path):
                return True
            # A Secret of its own is nothing unusual. Another Gateway, where all the others name the same few, may be.
            is_shared = len(known) == len(self._answered) and 2 * len(set(known)) <= len(known)
            if is_shared and not has_parents and _REFERS_TO_AN_OBJECT.search(path):
                return True
        return False
