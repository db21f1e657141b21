"""Reads the status of a kind that has no profile, by the conventions that most operators follow.

Each field with a recognised name gives evidence, and the heaviest evidence decides.
"""

from collections.abc import Sequence
from typing import Any, Final

from msgspec import Struct
from msgspec.structs import replace

from exporter.state import counts, fields, runs, spec_facts, vocabulary
from exporter.state.cache import BoundedCache
from exporter.state.columns import READY_COLUMN, Column, ColumnReader
from exporter.state.conditions import Condition, ConditionReader, as_list
from exporter.state.counts import FieldPath
from exporter.state.evidence import (
    ERROR_REPORTED,
    FINISHED_WEIGHT,
    NO_EVIDENCE,
    RUN_ENDED,
    RUN_OUTCOMES,
    STRONG,
    WEAK,
    Evidence,
    contradiction,
    inconclusive,
    overridable,
)
from exporter.state.intent import Intent
from exporter.state.interpreter import WordInterpreter
from exporter.state.parts import PartReader
from exporter.state.review import Reviewer
from exporter.state.statements import StatementReader
from exporter.state.verdict import UNCONVERGED, GenerationSource, State
from exporter.state.vocabulary import FIELDS

# What a whole status says: (the deciding evidence, its condition or one that agrees with it, the path of its field,
# the highest observed generation or -1, where that was found). A plain tuple, as one is made for every status write.
StatusReading = tuple[Evidence, Condition | None, FieldPath, int, GenerationSource]

# A status with more keys than this holds data, such as one entry a node, and would flush the caches. Only its usual
# keys are read.
_MAX_KEYS: Final = 200
_USUAL_KEYS: Final = ("observedGeneration", "conditions", "phase", "state", "status", "health", "ready")
_MAX_ENTRIES: Final = 64

_CONTAINERS: Final = (dict, list)
_CONVERGED: Final = State.CONVERGED
_PROGRESSING: Final = State.PROGRESSING
_PAST_ERROR: Final = inconclusive(WEAK)
_RELIABLE: Final = GenerationSource.RELIABLE


def _read_counts(key: tuple[tuple[tuple[FieldPath, Any], ...], int | None, int]) -> tuple[Evidence, FieldPath]:
    """The evidence of (each count's field and value, the spec's replicas, its partition)."""
    values, replicas, partition = key
    counted: counts.Counts = {}
    for path, value in values:
        if role := fields.ROLES[path[-1]]:
            counts.record(counted, role.subject, role.name, value, path)
    return counts.read(counted, replace(counts.USUAL_INTENT, replicas=replicas, partition=partition))


_COUNTS: Final = BoundedCache(_read_counts)


class _StatusKey(Struct, frozen=True, gc=False):
    """A key of a status: where it is, and how its value is to be read."""

    # The name of a `fields.FieldRole`.
    role: str
    path: FieldPath
    # For a phase, whether it describes the whole object (clusterState) or one part (backupState).
    about_whole_object: bool = True


class GenericReader:
    """Finds the deciding evidence in the statuses of one kind, going only by the names and words in them."""

    def __init__(
        self,
        kind: str,
        run_once: bool | None = None,
        ignored_conditions: frozenset[str] = frozenset(),
        ignored_fields: frozenset[FieldPath] = frozenset(),
        columns: Sequence[Column] = (),
    ) -> None:
        """If `run_once` is None the kind's name decides it, or failing that, an object's having a completion time."""
        self._run_once = vocabulary.runs_once(kind) if run_once is None else run_once
        self._as_run_once = None
        if run_once is None and not self._run_once:
            self._as_run_once = GenericReader(kind, True, ignored_conditions, ignored_fields)
        self._interpreter = interpreter = WordInterpreter(kind, self._run_once)
        self._ignored_fields = ignored_fields
        self._conditions = ConditionReader(interpreter, ignored_conditions)
        self._parts = PartReader(interpreter, self._conditions, ignored_fields)
        self._columns = ColumnReader(columns, interpreter, ignored_conditions, ignored_fields)
        self._ready_column = ColumnReader([READY_COLUMN], interpreter, ignored_conditions, ignored_fields)
        self.reviewer = Reviewer(kind, StatementReader(kind, interpreter, ignored_conditions, ignored_fields))
        self._phases = BoundedCache(interpreter.phase)
        self._phases_of_parts: BoundedCache[str, Evidence] = BoundedCache(
            lambda text: interpreter.phase_of_part(text, STRONG)
        )
        self._past_phases: BoundedCache[str, Evidence] = BoundedCache(
            lambda text: overridable(interpreter.phase_of_part(text))
        )
        self._flags: BoundedCache[tuple[str, bool | str], Evidence] = BoundedCache(lambda flag: interpreter.flag(*flag))
        self._top_keys = self._key_cache_under(_StatusKey("phase", ("status",)))
        self._nested_keys = BoundedCache(self._key_cache_under)

    def read(
        self,
        status: dict[str, Any],
        intent: Intent,
        generation: int,
        key_cache: BoundedCache[str, _StatusKey | None] | None = None,
    ) -> StatusReading:
        """Reads a status. For a nested summary such as `status.health` it calls itself, with that map's `key_cache`."""
        is_top = key_cache is None
        if key_cache is None:
            key_cache = self._top_keys
        if len(status) > _MAX_KEYS:
            status = {key: status[key] for key in _USUAL_KEYS if key in status}
        best, condition, observed, stamped = NO_EVIDENCE, None, -1, -1
        contradicted = idle = mixed = False
        path: FieldPath = ()
        counted: tuple[tuple[FieldPath, Any], ...] = ()
        parts: list[tuple[Any, FieldPath]] = []
        ended = None
        for key, value in status.items():
            field = key_cache[key]
            if field is None:
                continue
            role = field.role
            if role == "parts":
                if value and type(value) in _CONTAINERS:
                    parts.append((value, field.path))
                continue
            if role == "generation":
                if type(value) is int and observed < value <= generation:
                    observed = value
                continue
            at, found = field.path, None
            if role == "conditions":
                conditions = value if type(value) is list else as_list(value)
                evidence, found, seen, differ = self._conditions.read(conditions, generation)
                if seen > stamped:
                    stamped, mixed = seen, differ
            elif role == "phase" and type(value) is str:
                evidence = (self._phases if field.about_whole_object else self._phases_of_parts)[value]
            elif role == "phase" and type(value) is dict and field.about_whole_object and is_top:
                evidence, found, at, _, _ = self.read(value, intent, generation, self._nested_keys[field])
            elif role in fields.MAY_HOLD_PARTS:
                if type(value) in _CONTAINERS:
                    parts.append((value, at))
                elif role in counts.ROLES and (type(value) is int or type(value) is str):
                    counted += ((at, value),)
                continue
            elif role == "attachments":
                evidence, found, seen = self._read_attachments(value, generation)
                observed, at = max(observed, seen), (*at, "conditions")
            elif role == "ended":
                # Go prints a time that was never set as the year 1 or 1970. Such a run has not ended.
                if type(value) is str and "1971" < value < "3":
                    ended = at
                continue
            else:
                evidence = self._read_simple_field(role, key, value)
            if evidence.contradicts_success:
                contradicted = True
            elif evidence.idle:
                idle = True
            # If `phase: Failed` outweighs Ready=False, the condition still says when the trouble began, and why.
            if evidence.weight > best.weight or (
                found and evidence.weight == best.weight and "lastTransitionTime" in found
            ):
                if found or (condition and not (evidence.state in UNCONVERGED and best.state in UNCONVERGED)):
                    condition = found
                best, path = evidence, at
            elif found and not condition and evidence.state in UNCONVERGED and best.state in UNCONVERGED:
                condition = found
        source = _RELIABLE
        if stamped > observed:
            if observed < 0:
                source = GenerationSource.MIXED_CONDITIONS if mixed else GenerationSource.CONDITIONS
            observed = stamped
        elif 0 < stamped < observed and condition and best.state is _CONVERGED:
            # The operator has seen an edit, and no condition speaks of it: either not yet, or as nothing changed.
            contradicted = True
        others = []
        if counted:
            others.append(_COUNTS[counted, intent.replicas, intent.partition])
        if self._columns.fields and is_top:
            others.append(self._columns.read_fields(status, intent))
        # Nested statuses are weak evidence, so they matter only beside a success or other weak evidence.
        if parts and (best.state is _CONVERGED or best.weight < STRONG):
            others.append(self._parts.read(parts))
        for evidence, at in others:
            if evidence.contradicts_success:
                contradicted = True
            elif evidence.idle:
                idle = True
            if evidence.weight > best.weight:
                best, condition, path = evidence, None, at
        if ended and best.weight < FINISHED_WEIGHT:
            if self._run_once:
                return RUN_ENDED, None, ended, observed, source
            if self._as_run_once and (ending := self._as_run_once.read(status, intent, generation))[0] in RUN_OUTCOMES:
                return ending
        if best.weight < STRONG and is_top and best.state not in UNCONVERGED and not self._run_once:
            columns = self._ready_column if spec_facts.READY_IS_DUE in intent.facts else self._columns
            best, condition, path = columns.read_conditions(status) or (best, condition, path)
        if best.state is _CONVERGED:
            if contradicted:
                return contradiction(best.weight), None, (), observed, source
            if idle:
                best = replace(best, idle=True)
        elif not best.weight:
            best = NO_EVIDENCE
        elif self._run_once and best.state is _PROGRESSING and is_top and self._is_simply_running(status):
            best = runs.RUNNING
        return best, condition, path, observed, source

    def _read_simple_field(self, role: str, key: str, value: Any) -> Evidence:
        """The evidence of a flag, an error field, messages or a past phase."""
        if role == "flag":
            return self._flags[key, value] if type(value) in (bool, str) else NO_EVIDENCE
        if role in ("error", "past error"):
            return (
                NO_EVIDENCE if not fields.holds_an_error(value) else ERROR_REPORTED if role == "error" else _PAST_ERROR
            )
        if role == "remarks":
            return ERROR_REPORTED if fields.lists_a_failure(value) else NO_EVIDENCE
        if type(value) is not str:
            return NO_EVIDENCE
        if role == "message":
            return ERROR_REPORTED if fields.MENTIONS_A_FAILURE[value[: fields.MAX_MESSAGE]] else NO_EVIDENCE
        return self._past_phases[value]

    def _is_simply_running(self, status: dict[str, Any]) -> bool:
        """Whether a run-once object is at work, with no error and no failed part."""
        phases = []
        for key, value in status.items():
            field = self._top_keys[key]
            if field is None or not value:
                continue
            if field.role == "error" and fields.holds_an_error(value):
                return False
            if field.role == "phase" and not field.about_whole_object:
                if type(value) is str and self._phases_of_parts[value].state is State.FAILING:
                    return False
            elif field.role == "phase":
                texts = [value.get(name) for name in FIELDS["phase"]] if type(value) is dict else [value]
                phases += [text for text in texts if type(text) is str]
        return runs.is_simply_running(phases, status.get("conditions"))

    def _read_attachments(self, entries: Any, generation: int) -> tuple[Evidence, Condition | None, int]:
        """Reads lists such as a Gateway API route's `status.parents`, where each entry has conditions of its own.

        An entry of an earlier generation than another's is left out: nobody removes that of a controller that is gone.
        """
        readings = [
            self._conditions.read(as_list(entry.get("conditions")), generation)
            for entry in (entries[:_MAX_ENTRIES] if type(entries) is list else ())
            if type(entry) is dict
        ]
        observed = max((reading[2] for reading in readings), default=-1)
        best, deciding = NO_EVIDENCE, None
        for evidence, condition, seen, _ in readings:
            if evidence.weight > best.weight and not 0 < seen < observed:
                best, deciding = evidence, condition
        return best, deciding, observed

    def _key_cache_under(self, parent: _StatusKey) -> BoundedCache[str, _StatusKey | None]:
        return BoundedCache(lambda key: self._classify_key(parent, key))

    def _classify_key(self, parent: _StatusKey, key: str) -> _StatusKey | None:
        path = (*parent.path, key)
        role = fields.role_of(key)
        if role is None or path in self._ignored_fields:
            return None
        if role.name == "phase":
            # lastOperation and backupState each describe one part, and not the whole object.
            *subject, last = vocabulary.words(key)
            return _StatusKey("phase", path, last in FIELDS["phase"] and self._interpreter.names_whole_object(subject))
        if len(path) > 2 and role.name in ("generation", "ended"):
            return None
        return _StatusKey(role.name, path)
