"""Some waits are believed only if the spec agrees, and some specs allow a deletion time. This finds both in a spec."""

import re
from typing import Any, Final

from msgspec import Struct

from exporter.state import vocabulary
from exporter.state.cache import BoundedCache
from exporter.state.phrases import DATA
from exporter.state.values import canonical

# The facts that code asks for. The others are named only by the rules of phrases.yaml.
SCHEDULED: Final = "scheduled"
ENDS: Final = "ends"
RESUMED: Final = "resumed"
MUST_RUN: Final = "must_run"
READY_IS_DUE: Final = "ready_is_due"

_FACTS: Final = [(name, re.compile(of["key"]), re.compile(of["value"])) for name, of in DATA["spec_facts"].items()]
_SECTIONS: Final = re.compile(DATA["spec_sections"])
_GRACE: Final = re.compile(DATA["deletion_grace"])
_MAX_DEPTH: Final = 2
_MAX_KEYS: Final = 200
_MAX_VALUE: Final = 64
# A longer grace is a way to say "for ever", and would hide a stuck finalizer for good.
_MAX_GRACE: Final = 30 * 86_400
_GO_UNITS: Final = {"ns": 1e-9, "us": 1e-6, "µs": 1e-6, "ms": 1e-3, "s": 1, "m": 60, "h": 3600, "d": 86_400}
_GO_TERM: Final = re.compile(rf"([0-9]+(?:\.[0-9]+)?)({'|'.join(_GO_UNITS)})")
_KEY_UNITS: Final = {"minutes": 60, "hours": 3600}


class _SpecKey(Struct, frozen=True):
    """What a key of a spec may declare, going by its name."""

    # Each is (a fact, the values for which it holds).
    facts: tuple[tuple[str, re.Pattern[str]], ...]
    is_section: bool
    # For a grace period, the seconds that a bare 1 stands for. Else 0.
    grace_unit: int


def _classify(key: str) -> _SpecKey | None:
    words = " ".join(vocabulary.words(key))
    facts = tuple((name, values) for name, keys, values in _FACTS if keys.fullmatch(words))
    unit = _KEY_UNITS.get(words.rpartition(" ")[2], 1) if _GRACE.fullmatch(words) else 0
    is_section = bool(_SECTIONS.search(words))
    return _SpecKey(facts, is_section, unit) if facts or unit or is_section else None


_KEYS: Final = BoundedCache(_classify)


def read(spec: Any, depth: int = 0) -> tuple[frozenset[str], float]:
    """The names of the `spec_facts` in phrases.yaml that hold, and the longest grace for a deletion, in seconds."""
    facts: set[str] = set()
    grace = 0.0
    for key, value in spec.items() if type(spec) is dict and len(spec) <= _MAX_KEYS else ():
        if (known := _KEYS[key]) is None:
            continue
        if known.facts and (text := _as_text(value)) is not None:
            facts.update(name for name, values in known.facts if values.fullmatch(text))
        if known.grace_unit:
            grace = max(grace, _seconds(value, known.grace_unit))
        if known.is_section and depth < _MAX_DEPTH:
            inner_facts, inner_grace = read(value, depth + 1)
            facts |= inner_facts
            grace = max(grace, inner_grace)
    return frozenset(facts), grace


def _as_text(value: Any) -> str | None:
    if type(value) in (dict, list):
        return "set" if value else ""
    return canonical(value[:_MAX_VALUE]) if type(value) is str else canonical(value) if type(value) is bool else None


def _seconds(value: Any, unit: int) -> float:
    """A number of units, or a Go duration such as 1h30m. Anything else is 0."""
    if type(value) is str and len(value) <= _MAX_VALUE:
        if value.isascii() and value.isdecimal():
            value = int(value)
        elif not _GO_TERM.sub("", value):
            return min(sum(float(size) * _GO_UNITS[name] for size, name in _GO_TERM.findall(value)), _MAX_GRACE)
    return min(value * unit, _MAX_GRACE) if type(value) in (int, float) and value > 0 else 0.0
