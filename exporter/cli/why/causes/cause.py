"""One possible cause, and the order in which causes are believed."""

from dataclasses import dataclass
from enum import IntEnum, auto

from exporter.cli.why.case import Case
from exporter.cli.why.objects import Json, text
from exporter.signals.rollouts.blame import Blame


class Rank(IntEnum):
    """The likeliest first. What explains other symptoms comes before them, and the status's own words come last."""

    OPERATOR_DOWN = auto()
    FIGHT = auto()
    LOOP = auto()
    LACKS_RIGHT = auto()
    NO_LEADER = auto()
    FINALIZER = auto()
    THRASHING = auto()
    MISSING_CHILD = auto()
    BLAMED_REFERENCE = auto()
    UNANSWERED = auto()
    POD = auto()
    STALE_STATUS = auto()
    CHILD = auto()
    OVERDUE = auto()
    RESTARTING = auto()
    OTHER_FINDING = auto()
    STATUS = auto()
    # Something that a healthy object may have too.
    SUSPICION = auto()
    # Only says again that it is unconverged, and is told if nothing else is.
    LAST_RESORT = auto()


@dataclass(frozen=True)
class Cause:
    """Whole sentences, without the final full stop."""

    rank: Rank
    summary: str
    whose: str
    blame: Blame = Blame.UNKNOWN
    details: tuple[str, ...] = ()
    advice: str = ""
    # It explains trouble, and is none by itself.
    needs_symptom: bool = False


def sentence(words: str) -> str:
    return words[:1].upper() + words[1:]


def operators_fault(case: Case) -> str:
    return f"The operator's ({case.operator})" if case.operator else "Its operator's"


def quoted(condition: Json) -> str:
    """Such as `Ready is False (IssuerNotFound): no such issuer`."""
    words = f"{text(condition, 'type')} is {text(condition, 'status') or 'unset'}"
    return words + said(text(condition, "reason"), text(condition, "message"))


def said(reason: str, message: str) -> str:
    return (f" ({reason})" if reason else "") + (f": {' '.join(message[:2000].split())}" if message else "")


def listed(names: list[str], most: int = 3, joined_by: str = "and") -> str:
    """Such as "a, b and c", or "a, b, c and 4 more"."""
    shown = names if len(names) <= most + 1 else [*names[:most], f"{len(names) - most:,} more"]
    return f" {joined_by} ".join(filter(None, (", ".join(shown[:-1]), *shown[-1:])))
