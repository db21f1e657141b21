"""A status can be judged only against what was asked for: how many replicas, and whether the object is paused.

The exporter keeps no specs, so those few facts are copied out into an Intent.
"""

import re
from functools import lru_cache
from typing import Any

from msgspec import Struct

from exporter.state.values import count

_PERCENT = re.compile(r"([0-9]{1,3})%")
_OTHER_REPLICA_KEYS = frozenset({"instances", "numberOfInstances", "replicaCount"})


class Intent(Struct, frozen=True, gc=False):
    """What an object's spec, labels and annotations ask for, as far as judging its status needs to know."""

    # The keys that lead to the field, label or annotation that pauses the object. Empty where none does.
    paused_by: tuple[str, ...] = ()
    replicas: int | None = None
    # How many replicas are meant to stay at the old revision.
    partition: int = 0
    # How many replicas may be unavailable: a number, or a share where `tolerance_in_percent`.
    tolerance: int = 0
    tolerance_in_percent: bool = False
    # The index of the profile that matched the object, among those of its kind. None if none did.
    profile: int | None = None
    # False for an object that is only configuration, to which no operator will ever write a status.
    expects_status: bool = True
    # How many seconds its spec or metadata allow for a deletion, as a node's grace period for draining does.
    deletion_grace: float = 0.0
    # Like `paused_by`, for a pause that also keeps the operator from finishing a deletion. The two may differ: an
    # object can have both spec.suspend and a `paused` annotation.
    deletion_held_by: tuple[str, ...] = ()
    # What the spec declares that bears on a wait, such as "approved". See `spec_facts` in phrases.yaml.
    facts: frozenset[str] = frozenset()

    @property
    def paused(self) -> bool:
        return bool(self.paused_by)

    def needed_of(self, wanted: int, round_up: bool = False) -> int:
        """How many of the wanted replicas must be available: at least one, whatever the tolerance, if any is wanted."""
        spare = self.tolerance
        if self.tolerance_in_percent:
            spare = (wanted * spare + (99 if round_up else 0)) // 100
        return max(wanted - spare, min(wanted, 1))


@lru_cache(maxsize=4096)
def interned(intent: Intent) -> Intent:
    """Returns an earlier equal Intent if there is one, so that thousands of similar objects share one in memory."""
    return intent


def int_or_percent(value: Any) -> tuple[int, bool] | None:
    """Parses a Kubernetes IntOrString into (number, is a percentage): "25%" is (25, True). None if it is neither."""
    if type(value) is str and (match := _PERCENT.fullmatch(value)):
        return int(match[1]), True
    return None if count(value) is None else (value, False)


def replicas_of(spec: Any) -> int | None:
    """A custom resource's `spec.replicas`. Under another name, which may count something else, only a zero counts."""
    if type(spec) is not dict:
        return None
    if "replicas" in spec:
        return count(spec["replicas"])
    return 0 if any(count(spec[key]) == 0 for key in spec.keys() & _OTHER_REPLICA_KEYS) else None


def partition_of(spec: Any, replicas: int | None) -> int:
    """How many replicas the spec's update strategy holds at the old revision. A percentage is rounded up."""
    if type(spec) is not dict:
        return 0
    strategy = spec.get("updateStrategy") or spec.get("rolloutStrategy") or spec.get("strategy")
    # It lies in a map such as rollingUpdate, or in the strategy itself.
    for each in (*strategy.values(), strategy) if type(strategy) is dict else ():
        if type(each) is dict and (partition := each.get("partition")):
            size, in_percent = int_or_percent(partition) or (0, False)
            return -(-size * (replicas or 0) // 100) if in_percent else size
    return 0
