"""Reads the status of a kind that nobody has described: every field that speaks gives a clue, and the heaviest wins."""

from typing import Any, Final

from msgspec import Struct

from exporter.state import clues, counts, fields, reasons, runs, vocabulary
from exporter.state.clues import NOTHING, STRONG, WEAK, Clue
from exporter.state.conditions import ConditionReader, as_list
from exporter.state.counts import Counts, Path
from exporter.state.intent import Intent
from exporter.state.memo import Memo
from exporter.state.parts import PartReader
from exporter.state.verdict import UNCONVERGED, State
from exporter.state.vocabulary import FIELDS
from exporter.state.wording import Wording

# The clue, its time, its field, and the highest observed generation (-1 for none).
Reading = tuple[Clue, str | None, Path, int]

# A map with more keys than this is data, such as one entry a node, and would only churn the caches.
_MAX_KEYS: Final = 200
_USUAL_KEYS: Final = ("observedGeneration", "conditions", "phase", "state", "status", "health", "ready")
_MAX_ENTRIES: Final = 64
_MAX_MESSAGE: Final = 120

_CONTAINERS: Final = (dict, list)
_CONVERGED: Final = State.CONVERGED
_PROGRESSING: Final = State.PROGRESSING
_ENDED: Final = Clue(clues.FINISHED, State.FINISHED, reasons.ENDED)
_PAST_ERROR: Final = clues.doubt(WEAK)
_MESSAGES: Final[Memo[str, Clue]] = Memo(lambda text: clues.ERROR if fields.tells_of_a_fault(text) else NOTHING)


class _Field(Struct, frozen=True, gc=False):
    role: str
    path: Path
    # Whether it speaks of the whole object or of a part.
    whole: bool = True
    # For a count, what it counts.
    subject: str = ""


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
        self._parts = PartReader(wording, self._conditions, ignored_fields)
        self._phases = Memo(wording.phase)
        self._phases_of_parts: Memo[str, Clue] = Memo(lambda text: wording.phase_of_part(text, STRONG))
        self._past_phases: Memo[str, Clue] = Memo(lambda text: clues.routine(wording.phase_of_part(text)))
        self._flags: Memo[tuple[str, bool | str], Clue] = Memo(lambda flag: wording.flag(*flag))
        self._top = self._fields_of(_Field("phase", ("status",)))
        self._nested = Memo(self._fields_of)

    def read(
        self, status: dict[str, Any], intent: Intent, generation: int, known: Memo[str, _Field | None] | None = None
    ) -> Reading:
        """Reads a status or, given its `known` fields, a summary within one, such as `status.health`."""
        if known is None:
            known = self._top
        if len(status) > _MAX_KEYS:
            status = {key: status[key] for key in _USUAL_KEYS if key in status}
        best, since, observed, disputed = NOTHING, None, -1, False
        path: Path = ()
        counted: Counts = {}
        parts: list[tuple[Any, Path]] = []
        ended = None
        for key, value in status.items():
            field = known[key]
            if field is None:
                continue
            role = field.role
            if role == "parts":
                if value and type(value) in _CONTAINERS:
                    parts.append((value, field.path))
                continue
            at, time = field.path, None
            if role == "generation":
                if type(value) is int and observed < value <= generation:
                    observed = value
                continue
            if role == "conditions":
                conditions = value if type(value) is list else as_list(value)
                clue, time, observed = self._conditions.read(conditions, generation, observed)
            elif role == "phase" and type(value) is str:
                clue = (self._phases if field.whole else self._phases_of_parts)[value]
            elif role == "phase" and type(value) is dict and field.whole and len(at) == 2:
                clue, time, at, _ = self.read(value, intent, generation, self._nested[field])
            elif role in fields.MAY_HOLD_PARTS:
                if type(value) in _CONTAINERS:
                    parts.append((value, at))
                elif role in counts.ROLES:
                    counts.note(counted, field.subject, role, value, at)
                continue
            elif role == "attachments":
                clue, time, observed = self._read_attachments(value, generation, observed)
                at = (*at, "conditions")
            elif role == "ended":
                # Go prints a time that was never set as the year 1, or as 1970.
                if type(value) is str and "1971" < value < "3":
                    ended = at
                continue
            else:
                clue = self._read_remark(role, key, value)
            if clue is NOTHING:
                continue
            if clue.disputes:
                disputed = True
            # A phase may name the trouble better than a condition, which still knows when it began.
            agrees = best is not NOTHING and clue.state in UNCONVERGED and best.state in UNCONVERGED
            if clue.weight > best.weight or (time and clue.weight == best.weight):
                best, since, path = clue, time or (since if agrees else None), at
            elif agrees and not since:
                since = time
        if counted:
            clue, at = counts.read(counted, intent)
            disputed = disputed or clue.disputes
            if clue.weight > best.weight:
                best, since, path = clue, None, at
        if parts and (best.state is _CONVERGED or best.weight < STRONG):
            clue, at = self._parts.read(parts)
            disputed = disputed or clue.disputes
            if clue.weight > best.weight:
                best, since, path = clue, None, at
        if ended and best.weight < clues.FINISHED:
            if self._run_once:
                return _ENDED, None, ended, observed
            if self._once_ended and (ending := self._once_ended.read(status, intent, generation))[0] in clues.ENDINGS:
                return ending
        if disputed and best.state is _CONVERGED:
            return clues.dispute(best.weight), None, (), observed
        if best.state is _PROGRESSING:
            if intent.replicas == 0:
                return counts.SCALED_TO_ZERO, None, ("spec", "replicas"), observed
            if self._run_once and known is self._top and self._is_simply_running(status):
                best = runs.RUNNING
        return best, since, path, observed

    def _read_remark(self, role: str, key: str, value: Any) -> Clue:
        if role == "flag":
            return self._flags[key, value] if type(value) in (bool, str) else NOTHING
        if role in ("error", "past error"):
            return NOTHING if not fields.holds_an_error(value) else clues.ERROR if role == "error" else _PAST_ERROR
        if type(value) is not str:
            return NOTHING
        return _MESSAGES[value[:_MAX_MESSAGE]] if role == "message" else self._past_phases[value]

    def _is_simply_running(self, status: dict[str, Any]) -> bool:
        phases = []
        for key, value in status.items():
            field = self._top[key]
            if field is None or not value:
                continue
            if field.role == "error" and fields.holds_an_error(value):
                return False
            if field.role == "phase" and not field.whole:
                if type(value) is str and self._phases_of_parts[value].state is State.FAILING:
                    return False
            elif field.role == "phase":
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

    def _fields_of(self, parent: _Field) -> Memo[str, _Field | None]:
        return Memo(lambda key: self._field(parent, key))

    def _field(self, parent: _Field, key: str) -> _Field | None:
        path = (*parent.path, key)
        role = fields.role_of(key)
        if role is None or path in self._ignored_fields:
            return None
        if role.name == "phase":
            # How the last operation went, or how a backup is, is not how the object is.
            *subject, last = vocabulary.words(key)
            return _Field("phase", path, last in FIELDS["phase"] and self._wording.names_the_whole(subject))
        if len(path) > 2 and role.name in ("generation", "ended"):
            return None
        return _Field(role.name, path, subject=role.subject)
