"""Audit events shaped like the real API server's."""

import itertools
import json
from datetime import UTC, datetime

GROUP = "audit.example.com"

_ids = itertools.count()


def account(name):
    return f"system:serviceaccount:ops:{name}"


def stamp(seconds):
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")


def event(verb="list", code=200, *, at=1_800_000_000, user="one", stage="ResponseComplete", query=None, **reference):
    return {
        "kind": "Event",
        "apiVersion": "audit.k8s.io/v1",
        "auditID": f"id-{next(_ids)}",
        "stage": stage,
        "requestURI": f"/apis/{GROUP}/v1/widgets?{f'fieldManager={user}' if query is None else query}",
        "verb": verb,
        "user": {"username": account(user)},
        "userAgent": "manager/v0.0.0 (linux/amd64)",
        "objectRef": {"apiGroup": GROUP, "resource": "widgets", "namespace": "shop", "name": "a", **reference},
        "responseStatus": {"metadata": {}, "code": code},
        "requestReceivedTimestamp": stamp(at),
        "stageTimestamp": stamp(at + 0.005),
    }


def event_list(*events):
    return json.dumps({"kind": "EventList", "apiVersion": "audit.k8s.io/v1", "items": events}).encode()


def lines(*events):
    return "".join(f"{json.dumps(each)}\n" for each in events).encode()
