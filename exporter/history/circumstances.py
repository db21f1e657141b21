"""Records what bears on many timelines at once: operators' rollouts, blind kinds, and the exporter's own absence."""

from copy import copy

from exporter.findings import wording
from exporter.findings.sample_history import SampleHistory
from exporter.history.batch import EXPORTER, EntryKey, kind_subject, operator_subject
from exporter.history.model import Entry, EntryType, ObjectName
from exporter.objects.index import Index
from exporter.objects.records import KindKey
from exporter.signals.operator_health import UPDATED, VERSION
from exporter.signals.support.metrics import Labels

# How often the end of a blindness that lasts is written.
_EXTEND_EVERY = 20.0


class Circumstances:
    """Makes entries for subjects other than objects."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._blind: dict[KindKey, Entry] = {}
        self._rolled_out_at: dict[Labels, float] = {}
        self._unwritten: dict[EntryKey, Entry] = {}

    def note_gap(self, began: float, ended: float) -> None:
        self._put(EXPORTER, Entry(EntryType.GAP, began, ended))

    def note_blindness(self, now: float) -> None:
        blind = {key: kind for key, kind in self._index.kinds.items() if not kind.up}
        for key, kind in blind.items():
            failure = next(filter(None, (stream.failure for stream in kind.streams.values())), None)
            # The first list of a kind that has just been defined hides nothing.
            if key not in self._blind and (failure or any(stream.last_contact for stream in kind.streams.values())):
                target, reason = ObjectName(*key, "", ""), failure or wording.LISTING
                self._blind[key] = Entry(EntryType.BLIND, now, now, target=target, reason=reason)
                self._put(kind_subject(*key), self._blind[key])
        for key, entry in list(self._blind.items()):
            if key not in blind or now - entry.until >= _EXTEND_EVERY:
                entry.until = now
                self._put(kind_subject(*key), entry)
            if key not in blind:
                del self._blind[key]

    def note_rollouts(self, samples: SampleHistory) -> None:
        versions = samples.info(VERSION)
        for operator, at in samples.values(UPDATED).items():
            if self._rolled_out_at.get(operator) != at:
                entry = Entry(EntryType.ROLLOUT, at, at, version=versions.get(operator, ""))
                self._put(operator_subject(wording.qualified(*operator)), entry)
        self._rolled_out_at = dict(samples.values(UPDATED))

    def take_changes(self) -> dict[EntryKey, Entry]:
        unwritten, self._unwritten = self._unwritten, {}
        return unwritten

    def _put(self, subject: str, entry: Entry) -> None:
        self._unwritten[subject, 0.0, int(entry.at)] = copy(entry)
