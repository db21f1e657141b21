"""Whose fault it is that an object has not converged. Like an alert, blame needs evidence."""

import math
from bisect import bisect_right
from collections.abc import Mapping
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


class MassRegression(Struct, frozen=True):
    """The objects of a kind that broke together and are many. It is empty unless the kind has regressed."""

    members: frozenset[Record] = frozenset()
    began: float = math.inf
    # The members' reasons and causes.
    symptoms: frozenset[tuple[str, str]] = frozenset()

    def includes(self, record: Record) -> bool:
        """Also an object that was made or edited since, and fails in the same words."""
        is_later = (record.unconverged_since or 0.0) >= self.began
        return record in self.members or (is_later and _symptom(record) in self.symptoms)


class KindHealth(Struct, frozen=True):
    """What is known of a whole kind that bears on the blame for each of its objects."""

    operator_is_down_or_deaf: bool
    regression: MassRegression
    # The operator has got some other object to converge.
    works_for_others: bool

    def blame_for(self, record: Record) -> Blame:
        if self.operator_is_down_or_deaf or self.regression.includes(record):
            return Blame.OPERATOR
        is_own = record.regression is None and record.verdict.points_at_object and self.works_for_others
        return Blame.OBJECT if is_own else Blame.UNKNOWN


def find_mass_regression(
    starts: Mapping[Record, float], converged: int, limits: Thresholds
) -> tuple[int, MassRegression]:
    """Of these regressions: the most that began within `TOGETHER_WITHIN` of one another, and those that are many."""
    ordered = sorted(starts, key=starts.__getitem__)
    times = [starts[record] for record in ordered]
    members: list[Record] = []
    most = taken = 0
    for first, start in enumerate(times):
        end = bisect_right(times, start + TOGETHER_WITHIN)
        most = max(most, end - first)
        if are_many(end - first, converged, limits):
            members += ordered[max(first, taken) : end]
            taken = end
    if not members:
        return most, MassRegression()
    return most, MassRegression(frozenset(members), starts[members[0]], frozenset(map(_symptom, members)))


def are_many(together: float, converged: float, limits: Thresholds) -> bool:
    """Whether so many objects that broke together are a fault of their kind. A few among very many are not."""
    is_large_share = together >= limits.regressed_share * (together + converged)
    is_enough_anywhere = together >= ENOUGH_IN_ANY_KIND * limits.regressed_objects
    return together >= max(limits.regressed_objects, 1) and (is_large_share or is_enough_anywhere)


def _symptom(record: Record) -> tuple[str, str]:
    return record.verdict.reason, record.verdict.cause
