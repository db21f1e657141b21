"""Takes a new version of an object into its record, and says how each part differs."""

import msgspec
from msgspec import Struct

from exporter.kube.model import Item, Metadata
from exporter.objects.digest import NO_DIFFERENCE, Change, Difference, FieldHasher, compare, text_hash
from exporter.objects.mentions import mentions_in
from exporter.objects.records import JOB, POD, UNJUDGED, Record
from exporter.state.judge import ROLLOUT_KINDS
from exporter.state.verdict import State, Verdict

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
    old_spec, old_status, old_metadata = record.spec, record.status, record.metadata
    same_spec = old_spec.startswith(spec_hash)
    same_status = old_status.startswith(status_hash)
    same_metadata = old_metadata.startswith(metadata_hash)

    verdict = None
    if item.whole:
        try:
            if not (same_spec and same_metadata) or record.intent is None:
                _take_in_request(record, metadata, body_text, spec_hash, metadata_hash)
            if not (same_spec and same_status) and not record.kind.resource.status_subresource:
                record.lag_counts = same_status
            verdict = _take_in_status(record, metadata, status_text, None if same_status else status_hash)
        except (ValueError, RecursionError):
            pass
    if verdict is None:
        record.spec, record.status, record.metadata = spec_hash, status_hash, metadata_hash
        record.intent, verdict = None, UNREADABLE

    return Reading(
        NO_DIFFERENCE if same_spec else compare(old_spec, record.spec, tree) if old_spec else _APPEARED,
        NO_DIFFERENCE if same_status else compare(old_status, record.status, tree) if old_status else _APPEARED,
        NO_DIFFERENCE if same_metadata else compare(old_metadata, record.metadata, tree) if old_metadata else _APPEARED,
        verdict,
    )


def _take_in_status(record: Record, metadata: Metadata, text: bytes, new_hash: bytes | None) -> Verdict:
    kind = record.kind
    judged = kind.custom or (kind.key in _JUDGED_BUILT_INS and (kind.key != POD or bool(record.owner_links)))
    status = _decode(text) if judged and text else None
    if new_hash is not None:
        # The status of a built-in object is Kubernetes' own work: that it changed is all that matters.
        record.status = FieldHasher(status, kind.tree.status).digest(new_hash) if kind.custom else new_hash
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
        survey = FieldHasher(body, kind.tree.root)
        record.spec = survey.digest(spec_hash)
        if kind.custom:
            record.mentions = mentions_in(survey.texts())

    labels = _decode(metadata.labels) if metadata.labels else None
    annotations = _decode(metadata.annotations) if metadata.annotations else None
    if not record.metadata.startswith(metadata_hash):
        written = {
            "labels": labels,
            "annotations": annotations,
            "finalizers": _decode(metadata.finalizers) if metadata.finalizers else None,
            "ownerReferences": _decode(metadata.owner_references) if metadata.owner_references else None,
            "deletionTimestamp": metadata.deletion_timestamp or None,
        }
        values = {key: value for key, value in written.items() if value is not None}
        record.metadata = FieldHasher(values or None, kind.tree.metadata).digest(metadata_hash)
    record.intent = kind.judge.read_intent(body, labels or {}, annotations or {})
