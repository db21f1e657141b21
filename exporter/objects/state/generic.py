"""Reads the status of a kind that nobody has described: every field that speaks gives a clue, and the heaviest wins."""

from itertools import islice
from typing import Any, Final

from msgspec import Struct

from exporter.objects.state import clues, reasons, runs, vocabulary
from exporter.objects.state.clues import NOTHING, STRONG, SUMMARY, WEAK, Clue
from exporter.objects.state.conditions import ConditionReader, as_list
from exporter.objects.state.intent import Intent
from exporter.objects.state.memo import Memo
from exporter.objects.state.verdict import UNCONVERGED, State
from exporter.objects.state.vocabulary import FIELDS
from exporter.objects.state.wording import Wording

Path = tuple[str, ...]
# The clue, its time, its field, and the highest observed generation (-1 for none).
Reading = tuple[Clue, str | None, Path, int]
# The role of a count of replicas, its value and its field.
_Count = tuple[str, int, Path]

_MAX_KEY_LENGTH: Final = 63
# A map with more keys than this is data, such as one entry a node, and would only churn the caches.
_MAX_KEYS: Final = 200
_USUAL_KEYS: Final = ("observedGeneration", "conditions", "phase", "state", "status", "health", "ready")
_MAX_ENTRIES: Final = 64

_PROGRESSING: Final = State.PROGRESSING
_ERROR: Final = clues.failing(reasons.ERROR_REPORTED, WEAK)
_ENDED: Final = Clue(clues.FINISHED, State.FINISHED, reasons.ENDED)
_OUTDATED: Final = clues.progressing(reasons.REPLICAS_OUTDATED, SUMMARY)
_UNREADY: Final = clues.progressing(reasons.REPLICAS_UNREADY, STRONG)
_READY: Final = clues.fine(reasons.REPLICAS_READY, WEAK)
_SCALED_TO_ZERO: Final = clues.fine(reasons.SCALED_TO_ZERO, WEAK)


class _Field(Struct, frozen=True, gc=False):
    role: str
    path: Path
    # Whether it speaks of the whole object or of a part.
    whole: bool = True


class GenericReader:
    def __init__(
        self,
        kind: str,
        run_once: bool | None = None,
        ignored_conditions: frozenset[str] = frozenset(),
        ignored_fields: frozenset[Path] = frozenset(),
    ) -> None:
        """Where `run_once` is None, the name of the kind tells, or else an object's completion time."""
        self._run_once = vocabulary.runs_once(kind) if run_once is None else run_once
        self._once_ended = None
        if run_once is None and not self._run_once:
            self._once_ended = GenericReader(kind, True, ignored_conditions, ignored_fields)
        self._wording = wording = Wording(kind, self._run_once)
        self._ignored_fields = ignored_fields
        self._conditions = ConditionReader(wording, ignored_conditions)
        self._phases = Memo(wording.phase)
        self._phases_of_parts = Memo(wording.phase_of_part)
        self._flags: Memo[tuple[str, bool | str], Clue] = Memo(lambda flag: wording.flag(*flag))
        self._top = self._fields_of(_Field("phase", ("status",)))
        self._nested = Memo(self._fields_of)

    def read(
        self, status: dict[str, Any], intent: Intent, generation: int, fields: Memo[str, _Field | None] | None = None
    ) -> Reading:
        """Reads a status or, given its `fields`, a summary within one, such as `status.health`."""
        if fields is None:
            fields = self._top
        if len(status) > _MAX_KEYS:
            status = {key: status[key] for key in _USUAL_KEYS if key in status}
        best, since, observed = NOTHING, None, -1
        path: Path = ()
        counts: list[_Count] | None = None
        ended = None
        for key, value in status.items():
            field = fields[key]
            if field is None:
                continue
            role, at, time = field.role, field.path, None
            if role == "generation":
                if type(value) is int and observed < value <= generation:
                    observed = value
                continue
            if role == "conditions":
                conditions = value if type(value) is list else as_list(value)
                clue, time, observed = self._conditions.read(conditions, generation, observed)
            elif role == "phase" and type(value) is str:
                clue = (self._phases if field.whole else self._phases_of_parts)[value]
            elif role == "phase" and type(value) is dict and len(at) == 2:
                clue, time, at, _ = self.read(value, intent, generation, self._nested[field])
            elif role in ("phase", "parts"):
                clue = self._read_parts(value) if field.whole else NOTHING
            elif role == "flag":
                clue = self._flags[key, value] if type(value) in (bool, str) else NOTHING
            elif role == "error":
                clue = _ERROR if value and type(value) in (str, list, dict) else NOTHING
            elif role == "attachments":
                clue, time, observed = self._read_attachments(value, generation, observed)
                at = (*at, "conditions")
            elif role == "ended":
                # Go prints a time that was never set as the year 1, or as 1970.
                if type(value) is str and "1971" < value < "3":
                    ended = at
                continue
            else:
                if type(value) is int and value >= 0:
                    counts = counts or []
                    counts.append((role, value, at))
                continue
            # A phase may name the trouble better than a condition, which still knows when it began.
            agrees = best is not NOTHING and clue.state in UNCONVERGED and best.state in UNCONVERGED
            if clue.weight > best.weight or (time and clue.weight == best.weight):
                best, since, path = clue, time or (since if agrees else None), at
            elif agrees and not since:
                since = time
        if counts:
            clue, at = _read_counts(counts, intent)
            if clue.weight > best.weight:
                best, since, path = clue, None, at
        if ended and best.weight < clues.FINISHED:
            if self._run_once:
                return _ENDED, None, ended, observed
            if self._once_ended and (ending := self._once_ended.read(status, intent, generation))[0] in clues.ENDINGS:
                return ending
        if intent.replicas == 0 and best.state is _PROGRESSING:
            return _SCALED_TO_ZERO, None, ("spec", "replicas"), observed
        if self._run_once and best.state is _PROGRESSING and fields is self._top and self._is_simply_running(status):
            best = runs.RUNNING
        return best, since, path, observed

    def _is_simply_running(self, status: dict[str, Any]) -> bool:
        phases = []
        for key, value in status.items():
            field = self._top[key]
            if field is None or not value:
                continue
            if field.role == "error":
                return False
            if field.role == "phase" and field.whole:
                said = [value.get(name) for name in FIELDS["phase"]] if type(value) is dict else [value]
                phases += [text for text in said if type(text) is str]
        return runs.is_simply_running(phases, status.get("conditions"))

    def _read_attachments(self, entries: Any, generation: int, observed: int) -> tuple[Clue, str | None, int]:
        best, since = NOTHING, None
        for entry in entries[:_MAX_ENTRIES] if type(entries) is list else ():
            if type(entry) is dict:
                clue, time, observed = self._conditions.read(as_list(entry.get("conditions")), generation, observed)
                if clue.weight > best.weight:
                    best, since = clue, time
        return best, since, observed

    def _read_parts(self, parts: Any) -> Clue:
        """A list or a map of small statuses, one for each member or reporter."""
        best = NOTHING
        for part in islice(
            parts.values() if type(parts) is dict else parts if type(parts) is list else (), _MAX_ENTRIES
        ):
            for key in FIELDS["phase"] if type(part) is dict else ():
                if type(text := part.get(key)) is str and (clue := self._phases_of_parts[text]).weight > best.weight:
                    best = clue
        return best

    def _fields_of(self, parent: _Field) -> Memo[str, _Field | None]:
        return Memo(lambda key: self._field(parent, key))

    def _field(self, parent: _Field, key: str) -> _Field | None:
        path = (*parent.path, key)
        words = vocabulary.words(key)
        if not words or len(key) > _MAX_KEY_LENGTH or path in self._ignored_fields:
            return None
        name = "".join(words)
        if name in FIELDS["phase"]:
            # How the last operation went is not how the object is.
            return _Field("phase", path, parent.whole and len(words) == 1)
        if words[-1] in FIELDS["phase"]:
            return _Field("phase", path, parent.whole and self._wording.names_the_whole(words[:-1]))
        role = next((role for role, names in FIELDS.items() if name in names), None)
        if role is None or not parent.whole or (len(path) > 2 and role not in ("conditions", "flag")):
            return None
        return _Field(role, path)


def _read_counts(counts: list[_Count], intent: Intent) -> tuple[Clue, Path]:
    """Where several fields have one role, the highest counts, in whatever order they come."""
    highest = {role: (number, path) for role, number, path in sorted(counts)}
    reported = highest["wanted"][0] if "wanted" in highest else None
    wanted = reported if intent.replicas is None else intent.replicas
    if not wanted:
        return (_SCALED_TO_ZERO, ("spec", "replicas")) if intent.replicas == 0 else (NOTHING, ())
    if "updated" in highest:
        updated, path = highest["updated"]
        # Zero may be a field that the operator never fills in, and an autoscaler may overrule the spec.
        if 0 < updated < min(wanted, reported or wanted) - intent.partition:
            return _OUTDATED, path
    if "ready" not in highest:
        return NOTHING, ()
    ready, path = highest["ready"]
    return _READY if ready >= intent.needed_of(wanted) else _UNREADY, path
