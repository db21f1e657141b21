"""Reads the config file. Every mistake in it becomes one line that names the file and the key."""

from pathlib import Path
from typing import Any

from exporter.common.documents import load_documents
from exporter.common.errors import UserError
from exporter.common.text import printable
from exporter.config.model import Config
from exporter.config.validation import Invalid, validate

MAX_BYTES = 2**20


def load_config(path: str | None) -> Config:
    return Config() if path is None else config_in(read_documents(path), path)


def read_documents(path: str) -> list[Any]:
    source = printable(path)
    try:
        with Path(path).open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise UserError(f"{source}: {error.strerror}") from None
    if len(data) > MAX_BYTES:
        raise UserError(f"{source}: larger than the limit of 1 MiB")
    return load_documents(data, path)


def config_in(documents: list[Any], path: str) -> Config:
    source = printable(path)
    if len(documents) > 1:
        raise UserError(f"{source}: expected one document, found {len(documents)}")
    try:
        return validate(documents[0] if documents else {}, Config)
    except Invalid as error:
        raise UserError(f"{source}: {error}") from None
