"""The flags of `reconcile-exporter why`, which is also the kubectl plugin `why-stuck`."""

import argparse
import os
import re
import sys

from exporter.cli.commands import Command
from exporter.cli.flags import add_config_flags, add_output_flag, moment, seconds
from exporter.common.errors import UserError
from exporter.common.text import printable
from exporter.config import Config
from exporter.config.model import NAMESPACE_NAME
from exporter.state.judge import Judge

_URL_VARIABLE = "RECONCILE_EXPORTER_URL"


def _add_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "kind", metavar="KIND[/NAME]", help="as kubectl takes it: cert/web, certificates.cert-manager.io"
    )
    parser.add_argument("name", metavar="NAME", nargs="?", help="if KIND has none")
    parser.add_argument("-n", "--namespace", type=_namespace, help="default: that of the kubeconfig's context")
    add_output_flag(parser)
    parser.add_argument("--evidence", action="store_true", help="print the evidence for a healthy object too")
    add_config_flags(parser)

    cluster = parser.add_argument_group("the cluster")
    cluster.add_argument(
        "--kubeconfig",
        metavar="FILE",
        default=argparse.SUPPRESS,
        help="default: $KUBECONFIG, else the pod's ServiceAccount, else ~/.kube/config",
    )
    cluster.add_argument(
        "--context", metavar="NAME", default=argparse.SUPPRESS, help="default: the kubeconfig's current context"
    )
    cluster.add_argument(
        "--watch", type=seconds, default="2s", metavar="TIME", help="how long to watch for changes (default: 2s)"
    )
    cluster.add_argument(
        "--request-timeout",
        type=seconds,
        default="5s",
        metavar="TIME",
        help="what is not read by then is left out; all reading ends after three times this (default: 5s)",
    )

    dump = parser.add_argument_group("a dump, in place of the cluster")
    dump.add_argument(
        "--from",
        dest="paths",
        metavar="PATH",
        action="append",
        help="kubectl's YAML or JSON, a folder or archive of it, or -; may be repeated",
    )
    dump.add_argument("--at", metavar="TIME", type=moment, help="when it was taken (default: worked out from the dump)")

    daemon = parser.add_argument_group("a running exporter, for the object's history")
    daemon.add_argument("--url", help=f"as http://localhost:9741 or https://USER@HOST:9741 (default: ${_URL_VARIABLE})")
    for name, text in (
        ("password", "holds that user's password"),
        ("ca", "the authority that signed the exporter's certificate"),
        ("cert", "a client certificate"),
        ("key", "its key"),
    ):
        daemon.add_argument(f"--url.{name}-file", dest=f"{name}_file", metavar="FILE", help=text)


def _namespace(text: str) -> str:
    """Empty, as a runbook's variable is for a cluster-scoped object, it is as if it were not given."""
    name = text.strip().lower()
    if name and not re.match(NAMESPACE_NAME, name):
        raise argparse.ArgumentTypeError(f"{text!r} is not the name of a namespace")
    return name


def _kind_and_name(flags: argparse.Namespace) -> tuple[str, str]:
    kind, slash, name = flags.kind.strip().partition("/")
    if slash and flags.name is not None:
        raise UserError("name one object, as KIND/NAME or as KIND NAME")
    name = name or (flags.name or "").strip()
    if not kind or not name:
        raise UserError(f"name a kind and an object, as in {printable(kind) or 'KIND'}/NAME")
    if "/" in name:
        raise UserError(f"{printable(name)!r} is not an object's name: give its namespace with -n")
    return kind, name


def _run(flags: argparse.Namespace, config: Config, judge: Judge) -> int:
    from exporter.cli.why.command import Question, ask_cluster, ask_dump, print_answer
    from exporter.cli.why.gather.daemon import Daemon, DaemonFlags

    kind, name = _kind_and_name(flags)
    # As in kubectl, 0 is no timeout.
    timeout = flags.request_timeout or 86_400
    url = flags.url or (None if flags.paths else os.environ.get(_URL_VARIABLE))
    files = (flags.password_file, flags.ca_file, flags.cert_file, flags.key_file)
    daemon = Daemon(DaemonFlags(url, *files), timeout) if url else None
    if flags.paths:
        found = ask_dump(flags.paths, flags.at, Question(kind, name, flags.namespace or "", 0, daemon), config, judge)
    elif flags.at is not None:
        raise UserError("--at is the time of a dump, so it needs --from")
    else:
        from exporter.kube.credentials import default_namespace, load_credentials

        credentials = load_credentials(flags.kubeconfig, flags.context)
        namespace = flags.namespace or default_namespace(flags.kubeconfig, flags.context)
        found = ask_cluster(credentials, timeout, Question(kind, name, namespace, flags.watch, daemon), config, judge)
    return print_answer(found, flags.output, in_full=flags.evidence)


def kubectl_plugin() -> int:
    from exporter.cli import main

    return main([COMMAND.name, *sys.argv[1:]])


COMMAND = Command(
    name="why",
    summary="say why one object is stuck, and whose fault that is",
    description="Prints the likeliest cause of an object's trouble, and then the evidence. For an operator's "
    "Deployment it tells of the operator and its kinds. It only reads, with your own rights, and needs no exporter.",
    epilog="Exits 0 if the object is in no trouble, 1 if it is, 2 if it could not be read, 3 if it does not exist.",
    add_flags=_add_flags,
    run=_run,
    # 1 means that the object is in trouble.
    error_status=2,
)
