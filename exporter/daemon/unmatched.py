"""A mistyped kind in a flag or in the config file does nothing at all. This finds those, so that the user is told."""

from collections.abc import Collection, Iterator

from exporter.common.globs import matches_kind
from exporter.common.text import printable
from exporter.config import Config
from exporter.kube.selection import BUILT_INS, BULKY, CONFIG_MAPS, SECRETS, Selection

_BUILT_IN = [(resource.group, resource.kind) for resource in (*BUILT_INS, CONFIG_MAPS, SECRETS)]


def unmatched_kind_names(
    config: Config, selection: Selection, custom: Collection[tuple[str, str]] | None
) -> Iterator[str]:
    """A warning for each glob or profile that matches no kind.

    `custom` is the group and kind of every CRD, watched or not. With None they are unknown, and nothing can be said.
    """
    if custom is None:
        return
    every = [*custom, *_BUILT_IN]
    for glob in selection.include:
        if not any(matches_kind(glob, *kind) for kind in custom):
            yield _warning("--include or watch.include", glob, "custom kind")
    globs = [
        # The chart excludes the bulky reports from every shard, whether or not the cluster has them.
        *(("--exclude or watch.exclude", glob) for glob in selection.exclude if glob not in BULKY),
        *((f"silences[{n}].kind", silence.kind) for n, silence in enumerate(config.silences)),
        *((f"patience[{n}].kind", patience.kind) for n, patience in enumerate(config.patience)),
        *((f"operators[{n}].kind", operator.kind) for n, operator in enumerate(config.operators)),
    ]
    for place, pattern in globs:
        if pattern is not None and not any(matches_kind(pattern, *kind) for kind in every):
            yield _warning(place, pattern, "kind")
    for n, profile in enumerate(config.profiles):
        for pattern in profile.kinds:
            if not any(profile.covers(group, kind) and matches_kind(pattern, group, kind) for group, kind in every):
                yield _warning(f"profiles[{n}]", f"{pattern}.{profile.group}", "kind")


def _warning(place: str, glob: str, what: str) -> str:
    return (
        f"{place}: {printable(glob)} matches no {what} that can be watched on this cluster now; "
        "write Kind, Kind.group or *.group, as in the KIND column of `kubectl api-resources`"
    )
