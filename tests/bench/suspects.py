"""Gives a rig more suspects of every sort than its caps let through."""

from exporter.signals.object_size import NEAR_LIMIT
from tests.bench.databases import OPERATOR, stamp
from tests.bench.rig import START, ready, widget
from tests.lab.kinds import SERVICE

# For each sort of suspect, a metric that has one series a suspect.
SUSPECT_METRICS = (
    "reconcile_object_writes_total",
    "reconcile_fight_recent_reverts",
    "reconcile_object_pending_seconds",
    "reconcile_object_rollout_age_seconds",
    "reconcile_object_terminating_seconds",
    "reconcile_child_missing_seconds",
    "reconcile_child_recreations_total",
    "reconcile_object_size_bytes",
)


def misbehave(rig, kinds, each):
    """`each` suspects of every sort in each of `kinds`, which the rig has listed. Takes 45 s of its time."""
    rig.list(SERVICE)
    places = [(kind, number) for kind in kinds for number in range(each)]
    for kind, number in places:
        owner = widget(kind, f"owner-{number}", status=ready())
        child = widget(SERVICE, f"{kind.plural}-lost-{number}", author=OPERATOR, owner=owner)
        for obj in (
            owner,
            widget(kind, f"lagging-{number}", status=ready(), generation=2),
            widget(kind, f"held-{number}", status=ready(), deletionTimestamp=stamp(START - 600)),
            widget(kind, f"large-{number}", status=ready() | {"log": " " * NEAR_LIMIT}),
            _fought_over(kind, number, rig.now, 0),
        ):
            rig.send(kind, "ADDED", obj)
        rig.send(SERVICE, "ADDED", child)
        rig.send(SERVICE, "DELETED", child)
    for second in range(1, 46):
        rig.wait(1)
        for kind, number in places:
            fought_over = _fought_over(kind, number, rig.now, second)
            rig.send(kind, "MODIFIED", fought_over)
            child = widget(SERVICE, f"{kind.plural}-remade-{number}", author=OPERATOR, owner=fought_over)
            rig.send(SERVICE, "ADDED" if second % 2 else "DELETED", child)


def _fought_over(kind, number, now, turn):
    spec = dict.fromkeys(("cpu", "image", "memory", "replicas", "size", "zone"), turn % 2)
    return widget(kind, f"hot-{number}", spec=spec, status=ready(), author=f"rival-{turn % 2}", at=now)
