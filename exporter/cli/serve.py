"""What `reconcile-exporter` does with no command: it runs the daemon."""

import argparse
import signal
import sys

from exporter.common import logs
from exporter.common.errors import UserError
from exporter.config import Config
from exporter.kube.selection import Selection
from exporter.state.judge import Judge


def serve(flags: argparse.Namespace, selection: Selection, config: Config, judge: Judge) -> int:
    _check_audit_flags(flags)
    # SIGTERM means a clean exit from here on. The event loop sets its own handler once it runs.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    # These take a second to import, which `explain` and `--help` need not wait for.
    from exporter.daemon import Daemon
    from exporter.history.database import Retention
    from exporter.kube.credentials import load_credentials
    from exporter.web.audit import AuditReceiver
    from exporter.web.protection import WebSecurity

    logs.configure(flags.log_level, flags.log_format)
    tls = None if flags.audit_tls_key_file is None else (flags.audit_tls_cert_file, flags.audit_tls_key_file)
    audit = AuditReceiver(flags.audit_address, flags.audit_token_file, tls) if flags.audit_address else None
    protection = WebSecurity(flags.web_config_file) if flags.web_config_file else None
    credentials = load_credentials(flags.kubeconfig, flags.context, daemon=True)
    daemon = Daemon(credentials, selection, judge, config, protection, flags.grant_command)
    retention = Retention(flags.retention_time, flags.retention_size)
    daemon.run(flags.listen_address, audit, flags.storage_path, retention, flags.config_file)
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
