"""Writes the log to standard error in the two formats that Prometheus exporters offer: logfmt and JSON."""

import json
import logging
import re
from datetime import UTC, datetime

LEVELS = {"debug": logging.DEBUG, "info": logging.INFO, "warn": logging.WARNING, "error": logging.ERROR}
FORMATS = ("logfmt", "json")

_LEVEL_NAMES = {number: name for name, number in LEVELS.items()}
_NEEDS_NO_QUOTES = re.compile(r"[\w.:/+-]+", re.ASCII)


class _Formatter(logging.Formatter):
    """A log formatter that writes each record as one line, with its time in UTC, its level and its message.

    Further fields come from `extra={"fields": {...}}`.
    """

    def __init__(self, log_format: str) -> None:
        super().__init__()
        self._as_json = log_format == "json"

    def format(self, record: logging.LogRecord) -> str:
        fields = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": _LEVEL_NAMES.get(record.levelno, "error"),
            "msg": record.getMessage(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info:
            fields["error"] = self.formatException(record.exc_info)
        if self._as_json:
            return json.dumps(fields)
        return " ".join(
            f"{key}={value if _NEEDS_NO_QUOTES.fullmatch(value) else json.dumps(value)}"
            for key, value in fields.items()
        )


def configure(level: str, log_format: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter(log_format))
    # Libraries log only warnings and errors: their debug lines can quote requests, and so credentials.
    logging.basicConfig(level=max(LEVELS[level], logging.WARNING), handlers=[handler], force=True)
    logging.getLogger("exporter").setLevel(LEVELS[level])
    logging.captureWarnings(True)
