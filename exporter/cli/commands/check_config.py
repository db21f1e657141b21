"""`reconcile-exporter check-config`: says whether the exporter would accept a config file."""

import argparse
import time
from pathlib import Path
from typing import Any

from exporter.cli.commands import Command
from exporter.cli.flags import add_config_flags
from exporter.cli.output import print_lines, warn
from exporter.common.documents import load_documents
from exporter.common.errors import UserError
from exporter.common.text import printable
from exporter.config import Config
from exporter.config.file import config_in, read_documents
from exporter.state.judge import Judge
from exporter.state.values import dig


def _add_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="default: the one that --config.file names")
    add_config_flags(parser)


def _run(flags: argparse.Namespace, _config: Config, _judge: Judge) -> int:
    paths = flags.files or list(filter(None, [flags.config_file]))
    if not paths:
        raise UserError("name the file, as in: reconcile-exporter check-config config.yaml")
    return max(_check(path) for path in paths)


def _check(path: str) -> int:
    from exporter.findings.severities import check_alert_names

    try:
        documents = read_documents(path)
        if not documents and not Path(path).is_file():
            raise UserError(f"{printable(path)}: nothing came in; did the command before it fail?")
        # Helm refuses wrong values first, in words that do not say what to write.
        values = [each["config"] for each in documents if dig(each, "config") is not None]
        config = config_in(values or _out_of_the_chart(documents, path), path)
        check_alert_names(config.severities, path)
    except UserError as error:
        warn(str(error))
        return 1
    for number, silence in enumerate(config.silences):
        if silence.ends_at <= time.time():
            warn(f"{printable(path)}: silences[{number}] has expired, and silences nothing")
    print_lines([f"{printable(path)}: {'the config in these values is valid' if values else 'valid'}"])
    return 0


def _out_of_the_chart(documents: list[Any], path: str) -> list[Any]:
    """The config file within the ConfigMap, if these are the manifests that `helm template` prints."""
    texts = [dig(each, "data", "config.yaml") for each in documents if dig(each, "kind") == "ConfigMap"]
    text = next((each for each in texts if isinstance(each, str)), None)
    return documents if text is None else load_documents(text.encode(), f"{path}: config.yaml")


COMMAND = Command(
    name="check-config",
    summary="say whether a config file is valid; needs no cluster",
    description="Reads config files as the exporter would, also from the chart's values or the manifests that "
    "`helm template` prints. It needs no cluster, so it cannot tell whether kinds exist.",
    epilog="Exits 0 if all are valid, else 1.",
    add_flags=_add_flags,
    run=_run,
)
