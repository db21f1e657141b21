"""The flags that only the daemon takes."""

import argparse

from exporter.cli.flags import GRANT_COMMAND
from exporter.common import logs
from exporter.common.address import Address


def add_serve_flags(parser: argparse.ArgumentParser) -> None:
    _add_serving_flags(parser)
    _add_audit_flags(parser)


def _add_serving_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("serving")
    group.add_argument(
        "--web.listen-address",
        dest="listen_address",
        metavar="HOST:PORT",
        type=_address,
        default="127.0.0.1:9741",
        help="default: %(default)s; leave out HOST for all interfaces",
    )
    group.add_argument(
        "--web.config.file",
        dest="web_config_file",
        metavar="FILE",
        help="TLS and basic authentication, in the format of other Prometheus exporters",
    )
    group.add_argument(
        "--web.grant-command",
        dest="grant_command",
        metavar="TEXT",
        default=GRANT_COMMAND,
        help="what the page tells people to run for a forbidden kind; the chart sets it (default: %(default)s)",
    )
    group.add_argument(
        "--log.level", dest="log_level", type=str.lower, choices=logs.LEVELS, default="info", help="default: info"
    )
    group.add_argument(
        "--log.format",
        dest="log_format",
        type=str.lower,
        choices=logs.FORMATS,
        default="logfmt",
        help="default: logfmt",
    )


def _add_audit_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("the audit log, which shows refused requests and writes that change nothing")
    group.add_argument(
        "--audit.listen-address",
        dest="audit_address",
        metavar="HOST:PORT",
        type=_address,
        help="take audit events at POST /audit there (default: off)",
    )
    for name, text in (
        ("token-file", "the bearer token that senders must show; required"),
        ("tls-cert-file", "serve TLS, without which the API server sends no token"),
        ("tls-key-file", "the certificate's key"),
    ):
        group.add_argument(f"--audit.{name}", dest=f"audit_{name.replace('-', '_')}", metavar="FILE", help=text)


def _address(text: str) -> Address:
    try:
        return Address.parse(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(f"{text!r}: {error}") from None
