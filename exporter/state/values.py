"""A custom resource may hold any JSON type in any field. These helpers read such values without raising."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

_SYNONYMS = {"yes": "true", "on": "true", "no": "false", "off": "false"}
_TRUE = frozenset({"true", "1", "enable", "enabled"})
_FALSE = frozenset({"false", "0", "disable", "disabled"})
_DECIMAL = re.compile(r"-?[0-9]{1,15}\.[0-9]{1,15}")
_MAX_COUNT = 2**31


def canonical(value: Any) -> str | None:
    """One spelling of a scalar, whether or not it was quoted and in any letter case. None for anything else."""
    if type(value) is str:
        text = value.strip().lower()
        if not _DECIMAL.fullmatch(text):
            return _SYNONYMS.get(text, text)
        value = float(text)
    if type(value) is float and value.is_integer():
        value = int(value)
    return str(value).lower() if isinstance(value, int | float) else None


def truth(value: Any) -> bool | None:
    """The boolean that a value spells, such as "True", "on" or 0. None if it spells neither."""
    text = canonical(value)
    return True if text in _TRUE else False if text in _FALSE else None


def count(value: Any) -> int | None:
    """The value if it is a plausible number of replicas, else None."""
    return value if type(value) is int and 0 <= value < _MAX_COUNT else None


def dig(value: Any, *keys: str) -> Any:
    """The value under nested keys, or None if a key is missing or something on the way is no map."""
    for key in keys:
        if type(value) is not dict:
            return None
        value = value.get(key)
    return value


def find_all(value: Any, steps: Sequence[str]) -> list[Any]:
    """Like `dig`, but the step "[]" goes into every item of a list."""
    if "[]" not in steps:
        # The usual case, and several times faster without the lists.
        for step in steps:
            if type(value) is not dict or step not in value:
                return []
            value = value[step]
        return [value]
    found = [value]
    for step in steps:
        if step == "[]":
            found = [item for each in found if type(each) is list for item in each]
        else:
            found = [each[step] for each in found if type(each) is dict and step in each]
    return found


def moment(value: Any) -> float | None:
    """An RFC 3339 time in seconds since the epoch, or None if the value is no such time."""
    try:
        parsed = datetime.fromisoformat(value)
    except (TypeError, ValueError):
        return None
    return (parsed if parsed.tzinfo else parsed.replace(tzinfo=UTC)).timestamp()
