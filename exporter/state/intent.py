"""A status can be judged only against what was asked for: how many replicas, and whether the object is paused.

The exporter keeps no specs, so those few facts are copied out into an Intent.
"""

import re
from functools import lru_cache
from typing import Any

from msgspec import Struct

from exporter.state import vocabulary
from exporter.state.cache import BoundedCache
from exporter.state.values import count, dig, truth
from exporter.state.vocabulary import PAUSE, Meaning

_PERCENT = re.compile(r"([0-9]{1,3})%")
_MAX_KEY_LENGTH = 317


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


def partition_of(spec: Any, replicas: int | None) -> int:
    """How many replicas the spec's update strategy holds at the old revision. A percentage is rounded up."""
    strategy = dig(spec, "updateStrategy")
    partition = dig(strategy, "rollingUpdate", "partition") or dig(strategy, "partition")
    size, in_percent = int_or_percent(partition) or (0, False)
    return -(-size * (replicas or 0) // 100) if in_percent else size


def pause_request(spec: Any, labels: dict[str, str], annotations: dict[str, str]) -> tuple[str, ...]:
    """The path of whatever pauses an object by a common convention."""
    if type(spec) is dict:
        for key, value in spec.items():
            if type(value) in (bool, str, int) and (rule := _SPEC_RULES[key]) and _spec_pauses(rule, value):
                return ("spec", key)
    for place, entries in (("annotations", annotations), ("labels", labels)):
        for key, value in entries.items():
            # An empty value counts too: Cluster API's `cluster.x-k8s.io/paused` is usually set to "".
            if _PAUSING_KEYS[key] and (value == "" or value is None or truth(value)):
                return ("metadata", place, key)
    return ()


def _spec_pauses(rule: str, value: Any) -> bool:
    if rule == "spec_modes":
        return vocabulary.meaning_of(value) is Meaning.PAUSED
    return truth(value) is (rule != "spec_when_false")


def _is_pause_name(name: str) -> bool:
    words = vocabulary.words(name)
    unqualified = [word for word in words if word not in PAUSE["qualifiers"]]
    return "".join(words) in PAUSE["when_true"] or "".join(unqualified) in PAUSE["when_true"]


def _spec_rule(key: str) -> str | None:
    """Which list under `pause` in vocabulary.yaml names this spec key, if any does."""
    if len(key) > _MAX_KEY_LENGTH:
        return None
    if _is_pause_name(key):
        return "when_true"
    name = "".join(vocabulary.words(key))
    return next((rule for rule in ("spec_when_false", "spec_modes") if name in PAUSE[rule]), None)


_SPEC_RULES = BoundedCache(_spec_rule)
_PAUSING_KEYS: BoundedCache[str, bool] = BoundedCache(
    lambda key: len(key) <= _MAX_KEY_LENGTH and _is_pause_name(key.rpartition("/")[2])
)
