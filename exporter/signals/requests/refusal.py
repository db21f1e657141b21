"""Tells from one audited request whether its refusal can mean that an operator's work is not getting done."""

from exporter.signals.requests.audit_event import STORED_SUBRESOURCES, Denial, Request

# Not 404 or 409: those are how operators learn that something is absent, present or newer. Not 429 or 503, which ask
# for patience. Not 401, whose audit event has no user.
REFUSAL_CODES = frozenset({400, 403, 413, 422, 500})
READS = ("get", "list")

_EVENTS = (("", "events"), ("events.k8s.io", "events"))
# Reviews of tokens and rights. They store nothing, and are mostly sent for whoever scrapes the operator.
_REVIEW_GROUPS = ("authentication.k8s.io", "authorization.k8s.io")


def is_expected(request: Request) -> bool:
    """Whether a refusal is no fault at any rate: its sender only asked, or the namespace is on its way out."""
    return request.dry_run or request.denial is Denial.NAMESPACE_TERMINATING


def stops_work(request: Request) -> bool:
    """Whether this is a refusal that would be a fault if it went on."""
    if request.code not in REFUSAL_CODES or is_expected(request):
        return False
    if not request.resource or (request.group, request.resource) in _EVENTS or request.group in _REVIEW_GROUPS:
        return False
    # A client that cannot have its list as a stream asks again in the old way. A full quota is a queue to wait in.
    if request.streams_list or request.denial is Denial.QUOTA:
        return False
    if request.denial is Denial.UNAUTHORIZED:
        return True
    # The answer to an eviction, an exec or a proxied request is about the Pod. A denied deletion is a protection.
    is_protected = request.verb in ("delete", "deletecollection") and request.code != 500
    return request.subresource in STORED_SUBRESOURCES and not is_protected


def may_be_probe(request: Request) -> bool:
    """Whether an operator might send this in order to learn from the refusal.

    It reads to see whether it may, and creates an invalid Service to be told the range of addresses. No probe updates
    an object, and an informer has no use for a refusal.
    """
    if request.verb in READS:
        return request.code != 500 and not request.from_informer
    return request.verb == "create" and request.code in (400, 422)
