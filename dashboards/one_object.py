"""One suspect: its state, its fields, who writes them, and its children."""

from grafana_foundation_sdk.models.dashboard import Dashboard

from dashboards import tables
from dashboards.panels import FULL, Column, Panel, graph, listing, page
from dashboards.promql import OPERATOR, O, Scope, T, chosen, firing, select, with_operator, without_doubles
from exporter.signals.support.metrics import OBJECT

IT = Scope(chosen(*OBJECT))
_TARGET = "{{target_kind}} {{target_name}}"


def build() -> Dashboard:
    return page(
        "object",
        "One object's state, fields, managers and children. Only a suspect has series, so a healthy one shows nothing.",
        {label: select("", *tables.OF_A_SUSPECT, chosen(*OBJECT[:place])) for place, label in enumerate(OBJECT)},
        {
            "Now": [tables.alerts(firing(IT.matchers, tables.ON_AN_OBJECT), height=5), *_state()],
            "Fields and managers": _fields(),
            "Children": _children(),
        },
    )


def _state() -> list[Panel]:
    ages = " or ".join(IT.gauge(O, f"reconcile_object_{age}_seconds") for age in ("rollout_age", "terminating"))
    state = f"{IT.gauge(f'{O}, state, reason', 'reconcile_object_state_info')} * on ({O}) group_left () ({ages})"
    blame = f"topk by ({O}) (1, {IT.gauge(f'{O}, blame, cause', 'reconcile_object_blame_info')})"
    state = f"({state}) * on ({O}) group_left (blame, cause) {blame}\nor on ({O}) ({state})"
    overdue = IT.gauge(f"{O}, field, evidence", "reconcile_object_overdue_seconds")
    return [
        listing(
            "State",
            "While it is unconverged or terminating. The reason is a condition's type or a rule's name, and the cause "
            "is that condition's own reason. `kubectl get ... -o yaml | reconcile-exporter explain` says more.",
            f"{O}, {OPERATOR}, state, reason, blame, cause",
            [Column("For", with_operator(state), "s")],
            tables.ONWARD,
            width=FULL,
            height=5,
        ),
        graph(
            "Waiting",
            "How long it has been unanswered, unconverged, terminating or failing in part.",
            "s",
            {
                "{{object_name}} unanswered ({{evidence}})": IT.gauge(
                    f"{O}, evidence", "reconcile_object_pending_seconds"
                ),
                "{{object_name}} unconverged": IT.gauge(O, "reconcile_object_rollout_age_seconds"),
                "{{object_name}} terminating": IT.gauge(O, "reconcile_object_terminating_seconds"),
                "{{object_name}} failing in part ({{condition}})": IT.gauge(
                    f"{O}, condition", "reconcile_object_failing_part_seconds"
                ),
            },
        ),
        graph(
            "Relapses",
            "How often in the last hour it broke again after it had converged, with no edit.",
            "short",
            {"{{object_name}}": IT.gauge(O, "reconcile_object_recent_relapses")},
            width=FULL // 4,
            empty="Not flapping",
        ),
        graph(
            "Size",
            "Shown only near the limit at which etcd refuses writes.",
            "bytes",
            {"{{object_name}}": IT.gauge(O, "reconcile_object_size_bytes")},
            width=FULL // 4,
            empty="Far from the limit",
        ),
        listing(
            "Overdue work",
            "A deadline in its status has passed, or a heartbeat there has stopped.",
            f"{O}, field, evidence",
            [Column("Overdue by", overdue, "s", tables.LIMITS.overdue_after)],
            {"object_name": tables.TO_OBJECT},
            width=FULL,
            height=5,
        ),
    ]


def _fields() -> list[Panel]:
    fight = f"{O}, {T}, field, manager, undone_manager"
    reverts = without_doubles(IT.gauge(fight, "reconcile_field_recent_reverts"))
    noops = IT.gauge(f"{O}, {T}, {OPERATOR}", "reconcile_object_noop_writes_per_second")
    changes = without_doubles(IT.rate(f"{O}, {T}, field, manager", "reconcile_field_changes_total"))
    return [
        graph(
            "Busiest fields",
            "Changes to the object and its children, by field and by the manager that made them.",
            "wps",
            {f"{_TARGET} {{{{field}}}} by {{{{manager}}}}": changes},
        ),
        graph(
            "Writes",
            "To the object and its children. No-op writes change no field, and need the audit log.",
            "wps",
            {
                "{{object_name}}": without_doubles(IT.rate(O, "reconcile_object_writes_total")),
                f"{_TARGET} no-op by {{{{operator}}}}": noops,
            },
        ),
        listing(
            "Fights",
            "How often, in the last hour, a manager put back what another had changed. The manager "
            "unknown is a writer that only removes.",
            fight,
            [Column("Reverts", reverts, bad_from=tables.LIMITS.fight_reverts)],
            {"object_name": tables.TO_OBJECT},
            width=FULL,
            height=6,
        ),
    ]


def _children() -> list[Panel]:
    changes = IT.rate(f"{O}, child_kind, action", "reconcile_object_child_changes_total")
    missing = IT.gauge(f"{O}, {T}", "reconcile_child_missing_seconds")
    return [
        listing(
            "Missing children",
            "Deleted while their owner still wanted them, and not replaced.",
            f"{O}, {T}",
            [Column("Gone for", missing, "s", tables.LIMITS.child_missing_after)],
            {"object_name": tables.TO_OBJECT},
            height=5,
        ),
        graph(
            "Changes to children",
            "Shown for an owner that keeps making children.",
            "ops",
            {"{{object_name}}: {{child_kind}} {{action}}": changes},
        ),
        graph(
            "Most recreated child",
            "Deleted and made again under the same name.",
            "ops",
            {_TARGET: IT.rate(f"{O}, {T}", "reconcile_child_recreations_total")},
        ),
        graph(
            "Replacements that nobody asked for",
            "Changes of a Pod template, children that die younger than a profile allows, and those of a deleted owner.",
            "ops",
            {
                f"{_TARGET} rolled": IT.rate(f"{O}, {T}", "reconcile_child_rolls_total"),
                "{{child_kind}} died young": IT.rate(f"{O}, child_kind", "reconcile_child_early_deletions_total"),
                "{{child_kind}} orphaned": IT.rate(f"{O}, child_kind", "reconcile_child_orphans_total"),
            },
        ),
        graph(
            "Rolled for a new order alone",
            "Changes of a Pod template that only reorder a list, however slowly they come.",
            "short",
            {_TARGET: IT.gauge(f"{O}, {T}", "reconcile_child_reorders")},
        ),
        graph(
            "Deleted at once",
            "Most of its children, which then came back. Shown for an hour.",
            "short",
            {"{{object_name}}: {{child_kind}}": IT.gauge(f"{O}, child_kind", "reconcile_child_mass_deletion_size")},
        ),
    ]
