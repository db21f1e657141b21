"""The flags that only the daemon takes."""

import argparse
import re
from pathlib import Path

from exporter.cli.flags import GRANT_COMMAND, seconds
from exporter.common import logs
from exporter.common.address import Address

# As Prometheus and Kubernetes write sizes. As in Prometheus, each unit is 1,024 of the one before.
_SIZE = re.compile(r"(\d{1,15}(?:\.\d+)?) ?(?:([kmgt])i?b?|b)")
_SMALLEST_STORE, _LARGEST_STORE = 2**20, 2**40


def add_serve_flags(parser: argparse.ArgumentParser) -> None:
    _add_serving_flags(parser)
    _add_storage_flags(parser)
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


def _add_storage_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("the history of findings, and what outlasts a restart")
    group.add_argument(
        "--storage.path",
        dest="storage_path",
        metavar="DIR",
        type=_folder,
        help="keep it in this folder (default: in memory, until the exporter stops)",
    )
    group.add_argument(
        "--storage.retention.time",
        dest="retention_time",
        metavar="DURATION",
        type=_retention_time,
        default="7d",
        help="how long to keep what has ended (default: %(default)s)",
    )
    group.add_argument(
        "--storage.retention.size",
        dest="retention_size",
        metavar="SIZE",
        type=_retention_size,
        default="256MiB",
        help="the most that it may take up; the oldest goes first (default: %(default)s)",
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


def _folder(text: str) -> Path:
    if not text.strip():
        raise argparse.ArgumentTypeError("it is empty; leave the flag out to keep the history in memory")
    return Path(text).expanduser()


def _retention_time(text: str) -> float:
    if text.replace(".", "").isdecimal() or not seconds(text):
        raise argparse.ArgumentTypeError(f"{text!r}: expected a duration above 0 with its unit, such as 7d or 36h")
    return seconds(text)


def _retention_size(text: str) -> int:
    match = _SIZE.fullmatch(text.strip().lower())
    size = int(float(match[1]) * 1024 ** " kmgt".index(match[2] or " ")) if match else 0
    if not _SMALLEST_STORE <= size <= _LARGEST_STORE:
        raise argparse.ArgumentTypeError(f"{text!r}: expected a size from 1MiB to 1TiB with its unit, such as 256MiB")
    return size
