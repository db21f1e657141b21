"""The flags that several commands share."""

import argparse
import re
import time
from contextlib import suppress
from datetime import datetime

from exporter.common.durations import Duration
from exporter.config import Config
from exporter.config.model import NAMESPACE_NAME
from exporter.kube.selection import Selection

PROGRAM = "reconcile-exporter"
GRANT_COMMAND = f"{PROGRAM} rbac | kubectl apply -f -"


def add_config_flags(parser: argparse.ArgumentParser, default: str | None = argparse.SUPPRESS) -> None:
    """A command's parser must not reset a flag that came before the command."""
    parser.add_argument(
        "--config.file",
        dest="config_file",
        metavar="FILE",
        default=default,
        help="YAML with silences, thresholds and profiles",
    )
    parser.add_argument(
        "--no-builtin-profiles",
        action="store_true",
        default=default,
        help="judge states by the generic rules and your own profiles alone",
    )


def add_cluster_flags(parser: argparse.ArgumentParser, default: str | None = argparse.SUPPRESS) -> None:
    group = parser.add_argument_group("what to watch (lists take commas, or repeat the flag)", argument_default=default)
    group.add_argument(
        "--kubeconfig",
        metavar="FILE",
        help="default: as for kubectl; the daemon prefers its Pod's ServiceAccount to ~/.kube/config",
    )
    group.add_argument("--context", metavar="NAME", help="default: the kubeconfig's current context")
    group.add_argument(
        "--namespaces",
        metavar="LIST",
        type=_namespaces,
        action="extend",
        help="only these namespaces, and no cluster-scoped kind (default: the whole cluster)",
    )
    group.add_argument(
        "--include",
        metavar="GLOBS",
        type=_words,
        action="extend",
        help="only the custom kinds that match, such as Certificate or '*.cert-manager.io'",
    )
    group.add_argument(
        "--exclude", metavar="GLOBS", type=_words, action="extend", help="no kind, custom or built in, that matches"
    )


def add_output_flag(parser: argparse.ArgumentParser, text: str = "default: text") -> None:
    parser.add_argument("-o", "--output", type=str.lower, choices=("text", "json"), default="text", help=text)


def selection_of(flags: argparse.Namespace, config: Config) -> Selection:
    """A flag replaces the config file's list of the same name."""
    watch = config.watch
    return Selection(
        namespaces=tuple(flags.namespaces or watch.namespaces),
        include=tuple(flags.include or watch.include),
        exclude=tuple(flags.exclude or watch.exclude),
        config_maps=watch.config_maps,
        secrets=watch.secrets,
        namespace_objects=bool(config.team_keys),
    )


def _words(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _namespaces(text: str) -> list[str]:
    names = _words(text.lower())
    for name in names:
        if "*" in name:
            raise argparse.ArgumentTypeError(f"{name!r}: list whole names, as in team-a,team-b, or leave the flag out")
        if not re.match(NAMESPACE_NAME, name):
            raise argparse.ArgumentTypeError(f"{name!r} is not the name of a namespace")
    return names


def seconds(text: str) -> float:
    try:
        return Duration.parse(f"{text}s" if text.replace(".", "").isdecimal() else text).seconds
    except ValueError as error:
        raise argparse.ArgumentTypeError(f"{text!r}: {str(error).lower()}") from None


def moment(text: str) -> float:
    if text.strip().lower() == "now":
        return time.time()
    with suppress(ValueError):
        if (parsed := datetime.fromisoformat(text.strip().upper())).tzinfo and parsed.year >= 1970:
            return parsed.timestamp()
    raise argparse.ArgumentTypeError(f"{text!r} is neither now nor a time with its zone, such as 2026-03-01T12:00:00Z")
