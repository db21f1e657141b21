"""What a benchmark reports, and how it is printed."""

from dataclasses import dataclass

from tests.lab import LabError


@dataclass(frozen=True)
class Figure:
    measure: str
    value: float
    unit: str = ""
    at_most: float | None = None
    at_least: float | None = None

    @property
    def missed(self):
        too_high = self.at_most is not None and self.value > self.at_most
        return too_high or (self.at_least is not None and self.value < self.at_least)

    def __str__(self):
        digits = 0 if self.value >= 100 or isinstance(self.value, int) else 1 if self.value >= 10 else 2
        line = f"  {self.measure:<62}{self.value:>10,.{digits}f} {self.unit:<4}"
        if self.at_most is None and self.at_least is None:
            return line.rstrip()
        target = f"at least {self.at_least:,g}" if self.at_most is None else f"at most {self.at_most:,g}"
        return f"{line} {target:<15} {'MISSED' if self.missed else 'met'}"


def require(what, found, expected):
    """A figure means nothing unless the work was really done."""
    if found != expected:
        raise LabError(f"{what}: expected {expected}, found {found}")
