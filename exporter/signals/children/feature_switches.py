"""An edit such as `metrics.enabled: false` retires a child although the child's name stays in the spec."""

import re

from exporter.common.expiring_cache import ExpiringCache
from exporter.objects.digest import FieldChange, field_hashes, is_hash_of
from exporter.objects.facts import Observer, Write
from exporter.objects.fields import Field
from exporter.objects.index import Index
from exporter.objects.records import Record

# How long after such an edit the operator may delete the child.
TAKES_EFFECT_WITHIN = 600.0
MAX_OWNERS = 10_000

_ON_SWITCH = re.compile(r"(?i)enable|^(create|install|deploy|expose|manage)|^(active|present)$")
_OFF_SWITCH = re.compile(r"(?i)disable|^(skip|omit)")
_COUNT = re.compile(r"(?i)(replicas|instances|count|size)$")
_OFF_WORDS = [form(word) for word in ("disabled", "off", "none", "removed") for form in (str.lower, str.title)]


class FeatureSwitches(Observer):
    """Remembers which switches in each owner's spec were turned off in the last ten minutes."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._turned_off: ExpiringCache[Record, set[Field]] = ExpiringCache(TAKES_EFFECT_WITHIN, MAX_OWNERS)

    def written(self, write: Write) -> None:
        owner = write.record
        if write.edits and owner.kind.custom and self._index.child_kinds_of(owner.kind):
            switches = {change.field for change in write.edits if change.field.top != "metadata" and is_off(change)}
            if switches:
                self._turned_off.put(owner, switches | (self._turned_off.get(owner) or set()), write.at)

    def tick(self, now: float) -> None:
        self._turned_off.expire(now)

    def retired(self, owner: Record, child_name: str) -> bool:
        """Whether a switch was turned off lately, unless the spec names the child beside another switch instead."""
        switches = self._turned_off.get(owner)
        if not switches:
            return False
        tree = owner.kind.tree
        hashes = {tree.fields[number]: value for number, value in field_hashes(owner.spec_digest).items()}
        sections = {field.parent for field, value in hashes.items() if is_hash_of(value, child_name)}
        own_switches = {field for field in hashes if field.parent in sections and _is_switch_of_a_feature(field)}
        covered = any(switch.parent in set(section.lineage()) for switch in switches for section in sections if section)
        return covered or not own_switches


def _is_switch_of_a_feature(field: Field) -> bool:
    """Not one at the top of the spec, which may stand beside any name."""
    return field.path.count(".") > 1 and bool(_ON_SWITCH.search(field.key) or _OFF_SWITCH.search(field.key))


def is_off(change: FieldChange) -> bool:
    key, after = change.field.key, change.after
    if _OFF_SWITCH.search(key):
        return is_hash_of(after, True)
    # Go leaves a false value out.
    if _ON_SWITCH.search(key) and (is_hash_of(after, False) or (after is None and is_hash_of(change.before, True))):
        return True
    return any(is_hash_of(after, word) for word in _OFF_WORDS) or bool(_COUNT.search(key) and is_hash_of(after, 0))
