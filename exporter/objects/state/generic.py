"""Reads the status of a kind that nobody has described: every field that speaks gives a clue, and the heaviest wins."""

from typing import Any, Final

from msgspec import Struct

from exporter.objects.state import clues, reasons, vocabulary
from exporter.objects.state.clues import NOTHING, Clue
from exporter.objects.state.conditions import ConditionReader, as_list
from exporter.objects.state.intent import Intent
from exporter.objects.state.memo import Memo
from exporter.objects.state.values import count, truth
from exporter.objects.state.verdict import UNCONVERGED, State
from exporter.objects.state.vocabulary import FIELDS
from exporter.objects.state.wording import Wording

# The clue, its time, its field, and the highest observed generation (-1 for none).
Reading = tuple[Clue, str | None, tuple[str, ...], int]

_MAX_DEPTH: Final = 2
# A map with more keys than this is data, such as one entry a node, and would only churn the caches.
_MAX_KEYS: Final = 200
_USUAL_KEYS: Final = ("observedGeneration", "conditions", "phase", "state", "status", "health", "ready")
_MAX_KEY_LENGTH: Final = 63

_READY_FLAG: Final = clues.fine(reasons.FLAG, whole=True)
_UNREADY_FLAG: Final = clues.progressing(reasons.FLAG, whole=True)
_ERROR: Final = clues.failing(reasons.ERROR_REPORTED, whole=False)
_OUTDATED: Final = clues.progressing(reasons.REPLICAS_OUTDATED, whole=True)
_UNREADY: Final = clues.progressing(reasons.REPLICAS_UNREADY, whole=False)
_READY: Final = clues.fine(reasons.REPLICAS_READY, whole=False)
_SCALED_TO_ZERO: Final = clues.fine(reasons.SCALED_TO_ZERO, whole=True)


class _Field(Struct, frozen=True, gc=False):
    role: str
    path: tuple[str, ...]
    # Whether it speaks of the whole object or of a part.
    whole: bool


class GenericReader:
    """Reads one map: a status, or a summary within it such as `status.health`."""

    def __init__(
        self,
        kind: str,
        run_once: bool,
        ignored_conditions: frozenset[str] = frozenset(),
        ignored_fields: frozenset[tuple[str, ...]] = frozenset(),
    ) -> None:
        self._wording = wording = Wording(kind, run_once)
        self._ignored_fields = ignored_fields
        self._conditions = ConditionReader(wording, ignored_conditions)
        self._phases: Memo[str, Clue] = Memo(lambda text: wording.phase(text, whole=True))
        self._part_phases: Memo[str, Clue] = Memo(lambda text: wording.phase(text, whole=False))
        self._top = self._fields_of(_Field("phase", ("status",), whole=True))
        self._nested = Memo(self._fields_of)
        self._once_ended = None if run_once else GenericReader(kind, True, ignored_conditions, ignored_fields)

    def without_endings(self) -> "GenericReader":
        """For a kind that is known to last, whatever completion times it reports."""
        self._once_ended = None
        return self

    def read(self, status: dict[str, Any], intent: Intent, generation: int, fields: Any = None) -> Reading:
        top = fields is None
        if top:
            fields = self._top
        if len(status) > _MAX_KEYS:
            status = {key: status[key] for key in _USUAL_KEYS if key in status}
        best, since, observed = NOTHING, None, -1
        path: tuple[str, ...] = ()
        counts = None
        ended = False
        for key, value in status.items():
            field = fields[key]
            if field is None:
                continue
            role, at, time, seen = field.role, field.path, None, -1
            if role == "conditions":
                clue, time, seen = self._conditions.read(value if type(value) is list else as_list(value), generation)
            elif role == "generation":
                if type(value) is int and observed < value <= generation:
                    observed = value
                continue
            elif role == "phase":
                if type(value) is str:
                    clue = (self._phases if field.whole else self._part_phases)[value]
                elif type(value) is dict and len(at) <= _MAX_DEPTH:
                    clue, time, at, _ = self.read(value, intent, generation, self._nested[field])
                else:
                    continue
            elif role == "flag":
                holds = value if type(value) is bool else truth(value) if type(value) is str else None
                clue = NOTHING if holds is None else _READY_FLAG if holds else _UNREADY_FLAG
            elif role == "error":
                clue = _ERROR if value and type(value) in (str, list, dict) else NOTHING
            elif role == "attachments":
                clue, time, seen = self._read_attachments(value, generation)
                at = (*at, "conditions")
            elif role == "ended":
                ended = ended or (type(value) is str and value > "1971")
                continue
            else:
                counts = counts or {}
                counts[role] = (count(value), at)
                continue
            if seen > observed:
                observed = seen
            if clue.weight > best.weight or (time and clue.weight == best.weight):
                # A phase may name the trouble better than a condition, which still knows when it began.
                if time or not (clue.state in UNCONVERGED and best.state in UNCONVERGED):
                    since = time
                best, path = clue, at
            elif time and since is None and clue.state in UNCONVERGED and best.state in UNCONVERGED:
                since = time
        if counts:
            clue, at = _read_counts(counts, intent)
            if clue.weight > best.weight:
                best, since, path = clue, None, at
        if ended and self._once_ended is not None:
            ending = self._once_ended.read(status, intent, generation)
            if ending[0].state is State.FINISHED:
                return ending
        if intent.replicas == 0 and top and best.state is State.PROGRESSING:
            return _SCALED_TO_ZERO, None, ("spec", "replicas"), observed
        return best, since, path, observed

    def _read_attachments(self, entries: Any, generation: int) -> tuple[Clue, str | None, int]:
        best, since, observed = NOTHING, None, -1
        for entry in entries if type(entries) is list else ():
            if type(entry) is dict:
                clue, time, seen = self._conditions.read(as_list(entry.get("conditions")), generation)
                observed = max(observed, seen)
                if clue.weight > best.weight:
                    best, since = clue, time
        return best, since, observed

    def _fields_of(self, parent: _Field) -> Memo[str, _Field | None]:
        return Memo(lambda key: self._field(parent, key))

    def _field(self, parent: _Field, key: str) -> _Field | None:
        path = (*parent.path, key)
        words = vocabulary.words(key)
        if not words or len(key) > _MAX_KEY_LENGTH or path in self._ignored_fields:
            return None
        name = "".join(words)
        if words[-1] in FIELDS["phase"]:
            whole = parent.whole and self._wording.names_the_whole(words[:-1])
            return _Field("phase", path, whole)
        if not parent.whole:
            return None
        if name in ("conditions", "condition"):
            return _Field("conditions", path, whole=True)
        if len(path) > 2:
            return _Field("flag", path, whole=True) if name in FIELDS["flag"] else None
        if key == "observedGeneration":
            return _Field("generation", path, whole=True)
        return next((_Field(role, path, whole=True) for role, names in FIELDS.items() if name in names), None)


def _read_counts(counts: dict[str, tuple[int | None, tuple[str, ...]]], intent: Intent) -> tuple[Clue, tuple[str, ...]]:
    wanted = intent.replicas if intent.replicas is not None else counts.get("wanted", (None,))[0]
    if wanted is None:
        return NOTHING, ()
    updated, path = counts.get("updated", (None, ()))
    # Zero may be a field that the operator never fills in.
    if updated and updated < wanted - intent.partition:
        return _OUTDATED, path
    ready, path = counts.get("ready", (None, ()))
    if ready is None:
        return NOTHING, ()
    return _READY if ready >= intent.needed_of(wanted) else _UNREADY, path
