"""The keys of the config file. docs/configuration.md describes them for users."""

from typing import Annotated

from msgspec import Meta, Struct

from exporter.config.canary import Canary
from exporter.config.suspects import Caps, Glob, Patience, Silence
from exporter.config.thresholds import Thresholds
from exporter.state.profile import Profile

NAMESPACE_NAME = r"^[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?\Z"

Namespace = Annotated[str, Meta(pattern=NAMESPACE_NAME)]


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

    def __post_init__(self) -> None:
        if len({canary.identity for canary in self.canaries}) < len(self.canaries):
            raise ValueError("Expected each object at most once in `canaries`")
        for name in Thresholds.__struct_fields__:
            # These become ranges in PromQL, which refuses an empty one.
            if name.endswith(("bridge", "_window", "_hold", "_memory")) and not getattr(self.thresholds, name):
                raise ValueError(f"Expected `thresholds.{name}` to be at least 1s")
