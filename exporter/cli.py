"""The `reconcile-exporter` command."""

import argparse
import signal
import sys
from collections.abc import Sequence

from exporter import logs
from exporter.config import Config, load_config
from exporter.errors import UserError
from exporter.explain import explain
from exporter.flags import PROGRAM, build_parser
from exporter.kube.selection import Selection
from exporter.objects.state.judge import Judge
from exporter.objects.state.profile import load_profiles

_INTERRUPTED = 128 + signal.SIGINT


def main(arguments: Sequence[str] | None = None) -> int:
    flags = build_parser().parse_args(arguments)
    try:
        config = load_config(flags.config_file)
        judge = Judge(load_profiles(config.profiles, builtin=not flags.no_builtin_profiles))
        if flags.command == "explain":
            return explain(flags.files, flags.output, judge)
        return _serve(flags, config, judge)
    except UserError as error:
        print(f"{PROGRAM}: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return _INTERRUPTED


def _serve(flags: argparse.Namespace, config: Config, judge: Judge) -> int:
    # Until the event loop takes over.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    # These take a second to import, which `explain` and `--help` need not wait for.
    from exporter.daemon import Daemon
    from exporter.kube.credentials import load_credentials

    logs.configure(flags.log_level, flags.log_format)
    credentials = load_credentials(flags.kubeconfig, flags.context)
    Daemon(credentials, _selection(flags, config), judge, config).run(flags.listen_address)
    return 0


def _selection(flags: argparse.Namespace, config: Config) -> Selection:
    """A flag replaces the config file's list of the same name."""
    watch = config.watch
    return Selection(
        namespaces=tuple(flags.namespaces or watch.namespaces),
        include=tuple(flags.include or watch.include),
        exclude=tuple(flags.exclude or watch.exclude),
        config_maps=watch.config_maps,
        secrets=watch.secrets,
    )
