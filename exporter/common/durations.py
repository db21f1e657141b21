"""Durations as Prometheus writes them, such as `90s` or `1h30m`."""

import re
from typing import Self

_UNITS = {"w": 604_800, "d": 86_400, "h": 3600, "m": 60, "s": 1}
_TERM = re.compile(r"(\d{1,9}(?:\.\d+)?) ?([wdhms]) ?")


class Duration:
    __slots__ = ("seconds",)

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds

    @classmethod
    def parse(cls, text: object) -> Self:
        spelled = str(text).strip().lower()
        if not re.fullmatch(f"(?:{_TERM.pattern})+", spelled):
            raise ValueError("Expected a duration with its unit, such as 90s, 15m or 1h30m")
        return cls(sum(float(amount) * _UNITS[unit] for amount, unit in _TERM.findall(spelled)))


def spell(seconds: float) -> str:
    """Whole seconds, in the largest units that fit."""
    rest, terms = int(seconds), []
    for unit in "dhms":
        amount, rest = divmod(rest, _UNITS[unit])
        if amount:
            terms.append(f"{amount}{unit}")
    return "".join(terms) or "0s"
