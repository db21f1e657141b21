"""Compares a new version of an object with its record, part by part, and updates the record's digests."""

import logging
from typing import Any

import msgspec
from msgspec import Struct

from exporter.common.bugs import log_once
from exporter.kube.model import Item, Metadata
from exporter.objects.big_status import BIG_STATUS, BigStatuses
from exporter.objects.digest import NO_DIFFERENCE, Change, Difference, FieldHasher, compare, text_hash
from exporter.objects.mentions import mentions_in
from exporter.objects.records import JOB, NOT_JUDGED, POD, Record
from exporter.state.judge import ROLLOUT_KINDS
from exporter.state.verdict import State, Verdict

log = logging.getLogger(__name__)

UNREADABLE = Verdict(State.UNKNOWN, "Unreadable")

_JUDGED_BUILT_INS = ROLLOUT_KINDS | {JOB, POD}
_FIRST_VERSION = Difference(Change.CONTENT)
_NO_KEYS: frozenset[str] = frozenset()
_encode = msgspec.json.Encoder().encode
_decode = msgspec.json.Decoder().decode


class VersionDiff(Struct, frozen=True, gc=False):
    """How each part of an object differs from its previous version, and the state that the new version is in."""

    spec: Difference
    status: Difference
    metadata: Difference
    verdict: Verdict
    # See `ObjectVersion`.
    decoded_status: Any
    abridged: frozenset[str]


def update_digests(record: Record, item: Item, big: BigStatuses) -> VersionDiff:
    """A part whose JSON text is unchanged is not decoded, unless the verdict needs it."""
    metadata, tree = item.metadata, record.kind.tree
    body = item.parts.copy()
    status_text = bytes(body.pop("status", b""))
    body_text = _encode(body)
    metadata_text = b"\n".join(
        (
            metadata.labels,
            metadata.annotations,
            metadata.finalizers,
            metadata.owner_references,
            (metadata.deletion_timestamp or "").encode(),
        )
    )
    spec_hash, status_hash, metadata_hash = text_hash(body_text), text_hash(status_text), text_hash(metadata_text)
    old_spec, old_status, old_metadata = record.spec_digest, record.status_digest, record.metadata_digest
    same_spec = old_spec.startswith(spec_hash)
    same_status = old_status.startswith(status_hash)
    same_metadata = old_metadata.startswith(metadata_hash)

    verdict, status, abridged = None, None, _NO_KEYS
    if item.whole:
        try:
            if not (same_spec and same_metadata) or record.intent is None:
                _digest_spec_and_metadata(record, metadata, body_text, spec_hash, metadata_hash)
            if not (same_spec and same_status) and not record.kind.resource.status_subresource:
                # Here a status write raises the generation too, so only a spec edit can leave it unanswered.
                record.lag_counts = same_status
            status, abridged = _digest_status(record, status_text, None if same_status else status_hash, big)
            verdict = _judge(record, metadata, status)
        except (ValueError, RecursionError) as error:
            log_once(log, f"An object of {record.kind} cannot be read, so its state is unknown", error, logging.WARNING)
    if verdict is None:
        record.spec_digest, record.status_digest, record.metadata_digest = spec_hash, status_hash, metadata_hash
        record.intent, verdict = None, UNREADABLE

    return VersionDiff(
        NO_DIFFERENCE if same_spec else compare(old_spec, record.spec_digest, tree) if old_spec else _FIRST_VERSION,
        NO_DIFFERENCE
        if same_status
        else compare(old_status, record.status_digest, tree)
        if old_status
        else _FIRST_VERSION,
        NO_DIFFERENCE
        if same_metadata
        else compare(old_metadata, record.metadata_digest, tree)
        if old_metadata
        else _FIRST_VERSION,
        verdict,
        status,
        abridged,
    )


def _digest_status(record: Record, text: bytes, new_hash: bytes | None, big: BigStatuses) -> tuple[Any, frozenset[str]]:
    """Returns the status, decoded if the judge needs it, and the keys under which it is abridged."""
    if not record.kind.custom:
        # The status of a built-in object is Kubernetes' own work: that it changed is all that matters.
        record.status_digest = new_hash or record.status_digest
        return _decode(text) if text and _is_judged_built_in(record) else None, _NO_KEYS
    if len(text) >= BIG_STATUS:
        read = big.read(record, text)
        if new_hash is not None:
            record.status_digest = read.hasher.digest(new_hash)
        return read.value, read.abridged
    status = _decode(text) if text else None
    if new_hash is not None:
        record.status_digest = FieldHasher(status, record.kind.tree.status).digest(new_hash)
    return status, _NO_KEYS


def _is_judged_built_in(record: Record) -> bool:
    key = record.kind.key
    return key in _JUDGED_BUILT_INS and (key != POD or bool(record.owner_links))


def _judge(record: Record, metadata: Metadata, status: Any) -> Verdict:
    kind = record.kind
    if record.intent is None or not (kind.custom or _is_judged_built_in(record)):
        return NOT_JUDGED
    terminating = metadata.deletion_timestamp is not None
    return kind.judge.judge(record.intent, status, metadata.generation, terminating, record.lag_counts)


def _digest_spec_and_metadata(
    record: Record, metadata: Metadata, body_text: bytes, spec_hash: bytes, metadata_hash: bytes
) -> None:
    """Also reads the object's `Intent` from them: whether it is paused, and how many replicas it asks for."""
    kind = record.kind
    # Pods are many, and their specs are large and all but immutable.
    is_pod = kind.key == POD
    body = {} if is_pod else _decode(body_text)
    if is_pod:
        record.spec_digest = spec_hash
    elif not record.spec_digest.startswith(spec_hash):
        hasher = FieldHasher(body, kind.tree.root)
        record.spec_digest = hasher.digest(spec_hash)
        if kind.custom:
            record.mentions = mentions_in(hasher.texts())

    labels = _decode(metadata.labels) if metadata.labels else None
    annotations = _decode(metadata.annotations) if metadata.annotations else None
    if not record.metadata_digest.startswith(metadata_hash):
        written = {
            "labels": labels,
            "annotations": annotations,
            "finalizers": _decode(metadata.finalizers) if metadata.finalizers else None,
            "ownerReferences": _decode(metadata.owner_references) if metadata.owner_references else None,
            "deletionTimestamp": metadata.deletion_timestamp or None,
        }
        values = {key: value for key, value in written.items() if value is not None}
        record.metadata_digest = FieldHasher(values or None, kind.tree.metadata).digest(metadata_hash)
    record.intent = kind.judge.read_intent(body, labels or {}, annotations or {})
