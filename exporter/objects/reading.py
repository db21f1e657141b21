"""Takes a new version of an object into its record, and says how each part differs."""

from typing import Any

import msgspec
from msgspec import Struct

from exporter.kube.model import Item, Metadata
from exporter.objects.digest import NO_DIFFERENCE, Change, Difference, Survey, compare, text_hash
from exporter.objects.fields import Field
from exporter.objects.mentions import mentions_in
from exporter.objects.records import JOB, POD, UNJUDGED, Record
from exporter.objects.state.judge import ROLLOUT_KINDS
from exporter.objects.state.verdict import State, Verdict

UNREADABLE = Verdict(State.UNKNOWN, "Unreadable")

_JUDGED_BUILT_INS = ROLLOUT_KINDS | {JOB, POD}
_APPEARED = Difference(Change.CONTENT)
_encode = msgspec.json.Encoder().encode
_decode = msgspec.json.Decoder().decode


class Reading(Struct, frozen=True, gc=False):
    spec: Difference
    status: Difference
    metadata: Difference
    verdict: Verdict


def read(record: Record, item: Item) -> Reading:
    """A part whose text is unchanged is not decoded, unless the verdict needs it."""
    metadata, kind = item.metadata, record.kind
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
    hashes = text_hash(body_text), text_hash(status_text), text_hash(metadata_text)
    before = record.spec, record.status, record.metadata
    try:
        verdict = _take_in(record, item, body_text, status_text, hashes) if item.whole else None
    except (msgspec.DecodeError, RecursionError):
        verdict = None
    if verdict is None:
        record.spec, record.status, record.metadata = hashes
        record.intent, verdict = None, UNREADABLE

    spec, status, meta = [
        NO_DIFFERENCE if old.startswith(start) else compare(old, new, kind.tree) if old else _APPEARED
        for old, new, start in zip(before, (record.spec, record.status, record.metadata), hashes, strict=True)
    ]
    return Reading(spec, status, meta, verdict)


def _take_in(
    record: Record, item: Item, body_text: bytes, status_text: bytes, hashes: tuple[bytes, bytes, bytes]
) -> Verdict:
    metadata, kind = item.metadata, record.kind
    spec_hash, status_hash, metadata_hash = hashes
    spec_changed, status_changed = not record.spec.startswith(spec_hash), not record.status.startswith(status_hash)

    if spec_changed or record.intent is None or not record.metadata.startswith(metadata_hash):
        _take_in_request(record, metadata, body_text, spec_hash, metadata_hash)
    if not kind.resource.status_subresource and (spec_changed or status_changed):
        record.lag_counts = not status_changed

    judged = kind.custom or (kind.key in _JUDGED_BUILT_INS and (kind.key != POD or bool(record.families)))
    status = _decode(status_text) if judged and status_text else None
    if status_changed:
        # The status of a built-in object is Kubernetes' own work: that it changed is all that matters.
        record.status = _digest(status, kind.tree.status, status_hash) if kind.custom else status_hash
    if not judged or record.intent is None:
        return UNJUDGED
    terminating = metadata.deletion_timestamp is not None
    return kind.judge.judge(record.intent, status, metadata.generation, terminating, record.lag_counts)


def _take_in_request(
    record: Record, metadata: Metadata, body_text: bytes, spec_hash: bytes, metadata_hash: bytes
) -> None:
    """The spec and the metadata, which together say what is asked of the operator."""
    kind = record.kind
    # Pods are many, and their specs are large and all but immutable.
    is_pod = kind.key == POD
    body = {} if is_pod else _decode(body_text)
    if is_pod:
        record.spec = spec_hash
    elif not record.spec.startswith(spec_hash):
        survey = Survey(body, kind.tree.root)
        record.spec = survey.digest(spec_hash)
        if kind.custom:
            record.mentions = mentions_in(survey.columns)

    written = {
        "labels": metadata.labels,
        "annotations": metadata.annotations,
        "finalizers": metadata.finalizers,
        "ownerReferences": metadata.owner_references,
    }
    values = {key: _decode(raw) for key, raw in written.items() if raw}
    if metadata.deletion_timestamp:
        values["deletionTimestamp"] = metadata.deletion_timestamp
    if not record.metadata.startswith(metadata_hash):
        record.metadata = _digest(values or None, kind.tree.metadata, metadata_hash)
    record.intent = kind.judge.read_intent(body, values.get("labels") or {}, values.get("annotations") or {})


def _digest(value: Any, field: Field, start: bytes) -> bytes:
    return Survey(value, field).digest(start)
