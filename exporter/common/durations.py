"""Parses and formats durations as Prometheus writes them, such as `90s` or `1h30m`."""

import re
from typing import Self

_SECONDS_PER_UNIT = {"w": 604_800, "d": 86_400, "h": 3600, "m": 60, "s": 1}
# One amount with its unit, such as the `30m` of `1h30m`.
_TERM = re.compile(r"(\d{1,9}(?:\.\d+)?) ?([wdhms]) ?")


class Duration:
    """A length of time from a flag or the config file, held in seconds."""

    __slots__ = ("seconds",)

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Duration) and other.seconds == self.seconds

    def __hash__(self) -> int:
        return hash(self.seconds)

    @classmethod
    def parse(cls, text: object) -> Self:
        spelled = str(text).strip().lower()
        if not re.fullmatch(f"(?:{_TERM.pattern})+", spelled):
            raise ValueError("Expected a duration with its unit, such as 90s, 15m or 1h30m")
        return cls(sum(float(amount) * _SECONDS_PER_UNIT[unit] for amount, unit in _TERM.findall(spelled)))


def spell(seconds: float) -> str:
    """Formats whole seconds in the largest units that fit: 5400 is `1h30m`."""
    rest, terms = int(seconds), []
    for unit in "dhms":
        amount, rest = divmod(rest, _SECONDS_PER_UNIT[unit])
        if amount:
            terms.append(f"{amount}{unit}")
    return "".join(terms) or "0s"
