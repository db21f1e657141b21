"""The `reconcile-exporter` command."""

import argparse
import signal
import sys
from collections.abc import Sequence

from exporter.cli.explain import explain
from exporter.cli.flags import PROGRAM, build_parser
from exporter.common import logs
from exporter.common.errors import UserError
from exporter.config import Config, load_config
from exporter.kube.selection import Selection
from exporter.state.judge import Judge
from exporter.state.profile import load_profiles

_INTERRUPTED = 128 + signal.SIGINT


def main(arguments: Sequence[str] | None = None) -> int:
    flags = build_parser().parse_args(arguments)
    try:
        config = load_config(flags.config_file)
        judge = Judge(load_profiles(config.profiles, builtin=not flags.no_builtin_profiles))
        if flags.command == "explain":
            return explain(flags.files, flags.output, judge)
        if flags.command == "rbac":
            return _print_roles(flags, config)
        if flags.command == "report":
            return _report(flags, config, judge)
        return _serve(flags, config, judge)
    except UserError as error:
        print(f"{PROGRAM}: {error}", file=sys.stderr)
        # From `report`, 1 means that the cluster has a fault.
        return 2 if flags.command == "report" else 1
    except KeyboardInterrupt:
        return _INTERRUPTED


def _serve(flags: argparse.Namespace, config: Config, judge: Judge) -> int:
    _check_audit_flags(flags)
    # Until the event loop takes over.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    # These take a second to import, which `explain` and `--help` need not wait for.
    from exporter.daemon import Daemon
    from exporter.kube.credentials import load_credentials
    from exporter.web.audit import AuditReceiver
    from exporter.web.protection import WebSecurity

    logs.configure(flags.log_level, flags.log_format)
    tls = None if flags.audit_tls_key_file is None else (flags.audit_tls_cert_file, flags.audit_tls_key_file)
    audit = AuditReceiver(flags.audit_address, flags.audit_token_file, tls) if flags.audit_address else None
    protection = WebSecurity(flags.web_config_file) if flags.web_config_file else None
    credentials = load_credentials(flags.kubeconfig, flags.context)
    daemon = Daemon(credentials, _selection(flags, config), judge, config, protection, flags.grant_command)
    daemon.run(flags.listen_address, audit)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    return 0


def _check_audit_flags(flags: argparse.Namespace) -> None:
    token, certificate, key = flags.audit_token_file, flags.audit_tls_cert_file, flags.audit_tls_key_file
    if flags.audit_address is None and (token, certificate, key) != (None, None, None):
        raise UserError("the other --audit flags need --audit.listen-address")
    if flags.audit_address is not None and token is None:
        raise UserError("--audit.listen-address needs --audit.token-file")
    if (certificate is None) != (key is None):
        raise UserError("give both --audit.tls-cert-file and --audit.tls-key-file, or neither")


def _print_roles(flags: argparse.Namespace, config: Config) -> int:
    from exporter.cli.rbac import Release, print_roles
    from exporter.kube.credentials import load_credentials

    release = Release(flags.release, flags.release_namespace, flags.service_account)
    credentials = load_credentials(flags.kubeconfig, flags.context)
    return print_roles(credentials, _selection(flags, config), config.canaries, release)


def _report(flags: argparse.Namespace, config: Config, judge: Judge) -> int:
    from exporter.cli.report.command import report
    from exporter.kube.credentials import load_credentials

    credentials = load_credentials(flags.kubeconfig, flags.context)
    return report(credentials, _selection(flags, config), judge, config, flags.duration, flags.output)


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
