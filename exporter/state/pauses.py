"""Finds the spec fields, labels and annotations that pause an object, and tells which of them hold its deletion.

Most pauses, such as Flux's spec.suspend, stop only the workload: the operator still removes its finalizer. Some, such
as crossplane.io/paused, switch the reconciler off for the object, so that a deletion waits on purpose.
"""

from typing import Any

from msgspec import Struct

from exporter.state import vocabulary
from exporter.state.cache import BoundedCache
from exporter.state.values import canonical, truth
from exporter.state.vocabulary import PAUSE, Meaning

# The longest key that Kubernetes allows a label or an annotation.
_MAX_KEY_LENGTH = 317
# Not `disabled`: `managed: disabled` asks a GitOps tool to leave the object alone, and not its operator.
_FALSE = ("false", False)
_IN_SECTIONS = ("when_true", "spec_modes")


class Pause(Struct, frozen=True, gc=False):
    """A spec field, label or annotation that asks for a pause."""

    # The keys that lead to it, such as ("spec", "suspend").
    path: tuple[str, ...]
    value: Any

    @property
    def holds_deletion(self) -> bool:
        """Whether by convention it switches the reconciler off. A `paused` annotation does; spec.paused does not."""
        words = vocabulary.words(self.path[-1].rpartition("/")[2])
        if not PAUSE["reconciler_words"].isdisjoint(words) or canonical(self.value) in PAUSE["reconciler_words"]:
            return True
        return self.path[0] == "metadata" and _without_qualifiers(words) in PAUSE["metadata_holding_deletion"]


def conventional_pauses(spec: Any, labels: dict[str, str], annotations: dict[str, str]) -> list[Pause]:
    """Everything that pauses an object by a common convention: first in its spec, then annotations, then labels."""
    pauses = []
    if type(spec) is dict:
        for key, value in spec.items():
            if type(value) in (bool, str, int) and (rule := _SPEC_RULES[key]) and _spec_pauses(rule, value):
                pauses.append(Pause(("spec", key), value))
            elif type(value) is dict and _SPEC_RULES[key] == "spec_sections":
                pauses += _pauses_in_section(key, value)
    for place, entries in (("annotations", annotations), ("labels", labels)):
        for key, value in entries.items():
            # An empty value counts too: Cluster API's `cluster.x-k8s.io/paused` is usually set to "".
            if (_PAUSING_KEYS[key] and (value == "" or value is None or truth(value))) or (
                value in _FALSE and place == "annotations" and key.rpartition("/")[2] in PAUSE["annotation_when_false"]
            ):
                pauses.append(Pause(("metadata", place, key), value))
    return pauses


def first_holding_deletion(pauses: list[Pause]) -> tuple[str, ...]:
    """The path of the first pause that holds a deletion by convention. Empty if none does."""
    return next((pause.path for pause in pauses if pause.holds_deletion), ())


def _pauses_in_section(name: str, section: dict[str, Any]) -> list[Pause]:
    """Here `enabled: false` is no pause: it switches off only the section."""
    return [
        Pause(("spec", name, key), value)
        for key, value in section.items()
        if type(value) in (bool, str) and (rule := _SPEC_RULES[key]) in _IN_SECTIONS and _spec_pauses(rule, value)
    ]


def _spec_pauses(rule: str | None, value: Any) -> bool:
    if rule == "spec_modes":
        return vocabulary.meaning_of(value) is Meaning.PAUSED or canonical(value) in PAUSE["mode_words"]
    return rule != "spec_sections" and truth(value) is (rule != "spec_when_false")


def _without_qualifiers(words: list[str]) -> str:
    return "".join(word for word in words if word not in PAUSE["qualifiers"])


def _is_pause_name(name: str) -> bool:
    words = vocabulary.words(name)
    return "".join(words) in PAUSE["when_true"] or _without_qualifiers(words) in PAUSE["when_true"]


def _spec_rule(key: str) -> str | None:
    """Which list under `pause` in vocabulary.yaml names this spec key, if any does."""
    if len(key) > _MAX_KEY_LENGTH:
        return None
    if _is_pause_name(key):
        return "when_true"
    name = "".join(vocabulary.words(key))
    rule = next((rule for rule in ("spec_when_true", "spec_when_false", "spec_modes") if name in PAUSE[rule]), None)
    return rule or ("spec_sections" if name.endswith(tuple(PAUSE["spec_sections"])) else None)


_SPEC_RULES = BoundedCache(_spec_rule)
_PAUSING_KEYS: BoundedCache[str, bool] = BoundedCache(
    lambda key: len(key) <= _MAX_KEY_LENGTH and _is_pause_name(key.rpartition("/")[2])
)
