"""The generic rules misread some kinds, and a profile corrects them. This is a profile's format and validation."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import cache
from importlib.resources import files

import msgspec
from msgspec import Struct

from exporter.common.documents import load_documents
from exporter.common.durations import Duration
from exporter.state.values import truth
from exporter.state.verdict import State

Scalar = str | bool | int | float
OneOrMore = Scalar | tuple[Scalar, ...]

_PATH = re.compile(r"[^.\[\]\s]+(\[\])?(\.[^.\[\]\s]+(\[\])?)*")
_RULE_STATES = tuple(state.value for state in State if state is not State.TERMINATING)


class Selector(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """A profile's test of a field outside status, a label or an annotation. By default it tests for presence."""

    field: str | None = None
    label: str | None = None
    annotation: str | None = None
    equals: OneOrMore | None = None
    present: bool | None = None
    # It is there, with some value but these.
    other_than: OneOrMore | None = None

    def __post_init__(self) -> None:
        _exactly_one(field=self.field, label=self.label, annotation=self.annotation)
        _check_comparison(self.equals, self.present)
        if self.other_than is not None and (self.equals is not None or self.present is not None):
            raise ValueError("`other_than` goes with neither `equals` nor `present`")
        if self.field is not None and steps(self.field)[0] in ("status", "metadata", "apiVersion", "kind"):
            raise ValueError("`field` must be outside status and metadata here, such as spec.suspend")


class DeletionHold(Selector, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """A sign that the operator leaves a deletion waiting on purpose: a selector, or a condition that is true."""

    condition: str | None = None

    def __post_init__(self) -> None:
        _exactly_one(field=self.field, label=self.label, annotation=self.annotation, condition=self.condition)
        if not self.condition:
            super().__post_init__()
        elif (self.equals, self.present, self.other_than) != (None, None, None):
            raise ValueError("`condition` stands alone here: it holds a deletion while it is true")


class Rule(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """A profile's test of a status, and the state that follows if it holds. By default a condition must be true."""

    state: str
    field: str | None = None
    condition: str | tuple[str, ...] | None = None
    equals: OneOrMore | None = None
    present: bool | None = None
    reason: OneOrMore | None = None
    # The rule holds only if this other condition is absent, or was written earlier.
    later_than: str | None = None

    def __post_init__(self) -> None:
        _check_state("state", self.state)
        _exactly_one(field=self.field, condition=self.condition)
        _check_comparison(self.equals, self.present)
        if self.field is not None:
            _check_status_path("field", self.field)
            if self.reason is not None or self.later_than is not None:
                raise ValueError("`reason` and `later_than` go with `condition`, not with `field`")
        elif self.present is not None:
            raise ValueError("`present` goes with `field`, not with `condition`")


class Profile(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """Corrections to the generic rules for some kinds, from profiles.yaml or from the user's config file."""

    # The group and the kinds may be globs.
    group: str
    kind: str | tuple[str, ...]
    # The profile applies to an object only if all of these hold.
    match: tuple[Selector, ...] = ()
    # The object is paused if any of these holds. So it is by the common conventions, such as spec.suspend, unless
    # `pause_conventions` is false.
    paused: tuple[Selector, ...] = ()
    pause_conventions: bool = True
    # A deleted object is paused, and not terminating, only if one of these holds. So an empty list says that no pause
    # holds a deletion. By default `Pause.holds_deletion` decides.
    deletion_held_by: tuple[DeletionHold, ...] | None = None
    expects_status: bool = True
    # A duration, such as 30m. Children that keep being deleted younger than this are a fault.
    min_child_lifetime: str | None = None
    run_once: bool | None = None
    # Where the operator reports the generation, or false where what it reports cannot be trusted.
    observed_generation: str | bool = True
    # The first rule that holds gives the state.
    rules: tuple[Rule, ...] = ()
    # The state where no rule holds. By default the generic rules decide, without what is ignored.
    otherwise: str | None = None
    ignore_conditions: tuple[str, ...] = ()
    ignore_fields: tuple[str, ...] = ()
    # The status times that promise work, and those that record it. True finds them by name, and false reads none.
    deadlines: tuple[str, ...] | bool = True
    heartbeats: tuple[str, ...] | bool = True

    def __post_init__(self) -> None:
        if not self.kinds or not all(self.kinds):
            raise ValueError("`kind` must not be empty")
        if self.min_child_lifetime is not None and not self.min_child_seconds:
            raise ValueError("`min_child_lifetime` must be longer than 0s")
        if "/" in self.group:
            raise ValueError("`group` is the API group without a version, such as cert-manager.io")
        if self.otherwise is not None:
            _check_state("otherwise", self.otherwise)
        if self.generation_path is not None:
            _check_status_path("observed_generation", self.generation_path)
        for path in self.ignore_fields:
            _check_status_path("ignore_fields", path)
        for key, paths in (("deadlines", self.deadlines), ("heartbeats", self.heartbeats)):
            for path in paths if isinstance(paths, tuple) else ():
                _check_status_path(key, path)

    @property
    def min_child_seconds(self) -> float:
        return 0.0 if self.min_child_lifetime is None else Duration.parse(self.min_child_lifetime).seconds

    @property
    def kinds(self) -> tuple[str, ...]:
        return (self.kind,) if isinstance(self.kind, str) else self.kind

    @property
    def generation_path(self) -> str | None:
        return str(self.observed_generation) if truth(self.observed_generation) is None else None

    def covers(self, group: str, kind: str) -> bool:
        return fnmatchcase(group.lower(), self.group.lower()) and any(
            fnmatchcase(kind.lower(), pattern.lower()) for pattern in self.kinds
        )


def load_profiles(user: Sequence[Profile], builtin: bool = True) -> Sequence[Profile]:
    """The user's profiles, then the shipped ones. An object gets only the first that matches, so the user's win."""
    return (*user, *(_shipped() if builtin else ()))


@cache
def _shipped() -> tuple[Profile, ...]:
    (listing,) = load_documents(files(__package__).joinpath("profiles.yaml").read_bytes(), "profiles.yaml")
    return msgspec.convert(listing, tuple[Profile, ...])


def steps(path: str) -> tuple[str, ...]:
    """`status.parents[].name` as ("status", "parents", "[]", "name")."""
    if not _PATH.fullmatch(path):
        raise ValueError("a path is keys joined by dots, with [] after a list, such as status.nodes[].phase")
    return tuple(path.replace("[]", ".[]").split("."))


def _exactly_one(**options: object) -> None:
    if sum(map(bool, options.values())) != 1:
        raise ValueError(f"give exactly one of {', '.join(f'`{name}`' for name in options)}")


def _check_comparison(equals: OneOrMore | None, present: bool | None) -> None:
    if equals is not None and present is not None:
        raise ValueError("give `equals` or `present`, not both")
    if equals == ():
        raise ValueError("`equals` needs at least one value")


def _check_state(key: str, state: str) -> None:
    if state.lower() not in _RULE_STATES:
        raise ValueError(f"`{key}` must be one of {', '.join(_RULE_STATES)}")


def _check_status_path(key: str, path: str) -> None:
    if steps(path)[0] != "status" or len(steps(path)) < 2:
        raise ValueError(f"`{key}` must be a path in status, such as status.phase")
