"""The keys of the config file. docs/configuration.md describes them for users."""

from enum import StrEnum
from typing import Annotated

from msgspec import Meta, Struct

from exporter.config.canary import Canary
from exporter.config.suspects import Caps, Glob, Patience, Silence
from exporter.config.thresholds import Thresholds
from exporter.state.profile import Profile

NAMESPACE_NAME = r"^[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?\Z"
LABEL_KEY = r"^(?:[a-z0-9.-]{1,253}/)?[A-Za-z0-9][A-Za-z0-9._-]{0,62}\Z"
# The keys that decide what is watched or written, or how a list is read. A reload applies all others.
NEEDING_RESTART = ("watch", "profiles", "canaries", "team_keys")

Namespace = Annotated[str, Meta(pattern=NAMESPACE_NAME)]
LabelKey = Annotated[str, Meta(pattern=LABEL_KEY)]


class Severity(StrEnum):
    """The values of an alert's label `severity`."""

    INFO = "info"
    WARNING = "warning"
    CRITICAL = "critical"


class Watch(Struct, frozen=True, forbid_unknown_fields=True):
    """The config file's section `watch`: which kinds and namespaces to watch."""

    namespaces: tuple[Namespace, ...] = ()
    include: tuple[Glob, ...] = ()
    exclude: tuple[Glob, ...] = ()
    config_maps: bool = False
    secrets: bool = False


class StatedOperator(Struct, frozen=True, forbid_unknown_fields=True):
    """An entry of `operators`: the workload that operates the matching kinds, whatever RBAC suggests."""

    kind: Glob
    namespace: Namespace
    name: Annotated[str, Meta(pattern=r"^[a-z0-9](?:[a-z0-9.-]{0,251}[a-z0-9])?\Z")]


class Config(Struct, frozen=True, forbid_unknown_fields=True):
    """The whole config file. `Config()` is the exporter with no configuration."""

    watch: Watch = Watch()
    suspects: Caps = Caps()
    patience: tuple[Patience, ...] = ()
    silences: tuple[Silence, ...] = ()
    profiles: tuple[Profile, ...] = ()
    operators: tuple[StatedOperator, ...] = ()
    canaries: tuple[Canary, ...] = ()
    thresholds: Thresholds = Thresholds()
    # By the alert's name.
    severities: dict[str, Severity] = {}
    # The labels or annotations that name an object's team, the first to look for first.
    team_keys: tuple[LabelKey, ...] = ()

    def __post_init__(self) -> None:
        if len({canary.identity for canary in self.canaries}) < len(self.canaries):
            raise ValueError("Expected each object at most once in `canaries`")
        for name in Thresholds.__struct_fields__:
            # These become ranges in PromQL, which refuses an empty one.
            if name.endswith(("bridge", "_window", "_hold", "_memory")) and not getattr(self.thresholds, name):
                raise ValueError(f"Expected `thresholds.{name}` to be at least 1s")
