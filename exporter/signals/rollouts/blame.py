"""Whose fault it is that an object has not converged. Like an alert, blame needs evidence."""

from bisect import bisect_right
from collections.abc import Sequence
from enum import StrEnum

from msgspec import Struct

from exporter.config.thresholds import Thresholds
from exporter.objects.records import Record

# Objects that regress within this of one another did so together.
TOGETHER_WITHIN = 3600.0
# So many times `regressed_objects` is a fault of the kind, however large the kind is.
ENOUGH_IN_ANY_KIND = 10


class Blame(StrEnum):
    """The values of the label `blame`, from the one that most needs the on-call engineer to the one that least does."""

    # The operator, or something that it depends on.
    OPERATOR = "operator"
    UNKNOWN = "unknown"
    # Its own spec, or something that the spec refers to.
    OBJECT = "object"


class KindHealth(Struct, frozen=True):
    """What is known of a whole kind that bears on the blame for each of its objects."""

    operator_is_down_or_deaf: bool
    has_regressed: bool
    # The operator has got some other object to converge.
    works_for_others: bool

    def blame_for(self, record: Record) -> Blame:
        if self.operator_is_down_or_deaf:
            return Blame.OPERATOR
        if record.regression is not None:
            return Blame.OPERATOR if self.has_regressed else Blame.UNKNOWN
        return Blame.OBJECT if record.verdict.points_at_object and self.works_for_others else Blame.UNKNOWN


def most_together(starts: Sequence[float]) -> int:
    """The largest number of these times that lie within `TOGETHER_WITHIN` of one another."""
    ordered = sorted(starts)
    return max((bisect_right(ordered, start + TOGETHER_WITHIN) - n for n, start in enumerate(ordered)), default=0)


def has_kind_regressed(regressed: float, together: float, converged: float, limits: Thresholds) -> bool:
    """Failures that have piled up one by one over months do not count, nor do a few among very many."""
    is_large_share = regressed >= limits.regressed_share * (regressed + converged)
    is_many = regressed >= ENOUGH_IN_ANY_KIND * limits.regressed_objects
    return min(regressed, together) >= max(limits.regressed_objects, 1) and (is_large_share or is_many)
