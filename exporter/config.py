"""The config file."""

from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from exporter.documents import load_documents
from exporter.errors import UserError
from exporter.objects.operators.statement import StatedOperator
from exporter.objects.pending.canary import Canary
from exporter.objects.state.profile import Profile
from exporter.signals.support.policy import Caps, Glob, Patience, Silence
from exporter.text import printable
from exporter.validation import Invalid, validate

MAX_BYTES = 2**20
NAMESPACE_NAME = r"^[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?\Z"

Namespace = Annotated[str, Meta(pattern=NAMESPACE_NAME)]


class Watch(Struct, frozen=True, forbid_unknown_fields=True):
    namespaces: tuple[Namespace, ...] = ()
    include: tuple[Glob, ...] = ()
    exclude: tuple[Glob, ...] = ()
    config_maps: bool = False
    secrets: bool = False


class Config(Struct, frozen=True, forbid_unknown_fields=True):
    watch: Watch = Watch()
    suspects: Caps = Caps()
    patience: tuple[Patience, ...] = ()
    silences: tuple[Silence, ...] = ()
    profiles: tuple[Profile, ...] = ()
    operators: tuple[StatedOperator, ...] = ()
    canaries: tuple[Canary, ...] = ()

    def __post_init__(self) -> None:
        if len({canary.identity for canary in self.canaries}) < len(self.canaries):
            raise ValueError("Expected each object at most once in `canaries`")


def load_config(path: str | None) -> Config:
    if path is None:
        return Config()
    source = printable(path)
    try:
        with Path(path).open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise UserError(f"{source}: {error.strerror}") from None
    if len(data) > MAX_BYTES:
        raise UserError(f"{source}: larger than the limit of 1 MiB")
    documents = load_documents(data, path)
    if len(documents) > 1:
        raise UserError(f"{source}: expected one document, found {len(documents)}")
    try:
        return validate(documents[0] if documents else {}, Config)
    except Invalid as error:
        raise UserError(f"{source}: {error}") from None
