"""One operator, or one kind whose operator is unknown: the four signals, its Pods and its requests."""

from dataclasses import replace

from grafana_foundation_sdk.models.dashboard import Dashboard

from dashboards import tables
from dashboards.panels import THIRD, Column, Panel, graph, listing, page
from dashboards.promql import GRAPH_WINDOW, OPERATOR, K, P, Scope, age, chosen, firing, once, select, with_operator

_OPERATOR = chosen("operator_namespace", "operator")
_KIND = chosen("group", "kind")
# A watch has no operator label, so the second half holds only while the variables say All or nothing.
_ITS_KINDS = (
    f"{select('reconcile_operator_info', _OPERATOR)}"
    f" or {select('reconcile_exporter_watch_up', _OPERATOR)} unless on ({K}) {select('reconcile_operator_info')}"
)
KINDS = Scope(_KIND, _ITS_KINDS)
# The audit log's series for all other users has no operator, and differs between instances split by API group.
WORKLOAD = Scope(f'{_OPERATOR}, operator!=""')

_UNKNOWN = "No operator identified"
_NO_AUDIT = "None, or no audit log"
_NO_APISERVER = "None, or the API server is not scraped"
_NOT_SCRAPED = "None, or the operator is not scraped"


def build() -> Dashboard:
    about_the_workload = firing(WORKLOAD.matchers, 'kind=""')
    return page(
        "operator",
        "One operator's signals, Pods and requests. Where none was identified, choose its API group.",
        {
            "operator_namespace": select("reconcile_operator_desired_pods"),
            "operator": select("reconcile_operator_desired_pods", chosen("operator_namespace")),
            "group": select("", '__name__=~"reconcile_(operator_info|objects)"', _OPERATOR),
            "kind": select("", '__name__=~"reconcile_(operator_info|objects)"', _OPERATOR, chosen("group")),
        },
        {
            "Now": [
                tables.alerts(f"{firing(_OPERATOR, _KIND)} or {about_the_workload}"),
                _kinds(),
                tables.suspects(KINDS),
            ],
            "Signals": _signals(),
            "Pods": _pods(),
            "Requests": _requests(),
        },
    )


def _kinds() -> Panel:
    objects = f"sum by ({K}) ({KINDS.gauge(f'{K}, state', 'reconcile_objects')})"
    columns = [
        Column("Blind", f"{tables.blind(KINDS)} or 0 * {objects}", bad_from=1),
        *(column for column, _ in tables.signal_columns(KINDS)),
        Column("Objects", objects),
    ]
    return listing(
        "Kinds",
        "The signals of each kind that has objects. They are withheld while the kind is blind.",
        f"{K}, {OPERATOR}",
        [replace(column, query=with_operator(column.query)) for column in columns],
        {"operator": tables.TO_OPERATOR, "kind": tables.TO_KIND},
        height=6,
    )


def _signals() -> list[Panel]:
    buckets = KINDS.rate(f"{K}, le", "reconcile_reaction_seconds_bucket")
    status_writes = KINDS.rate(f"{K}, manager, change", "reconcile_writes_total", 'part="status"')
    other_writes = KINDS.rate(f"{K}, manager, part, change", "reconcile_writes_total", 'part!="status"')
    children = KINDS.rate(f"{K}, child_kind, action", "reconcile_child_changes_total")
    lifetimes = KINDS.rate(f"{K}, child_kind, le", "reconcile_child_lifetime_seconds_bucket")
    return [
        graph(
            "Reconcile frequency",
            "An estimate from writes: it misses reconciles that change nothing.",
            "ops",
            {"{{kind}}": KINDS.rate(K, "reconcile_passes_total")},
        ),
        graph(
            "Status-write rate",
            "By manager and change. The changes transition, order and none are always waste.",
            "wps",
            {"{{kind}} {{manager}} {{change}}": status_writes},
        ),
        graph(
            "Watch freshness",
            "The age of the oldest creation or spec edit that has not been answered.",
            "s",
            {"{{kind}}": KINDS.gauge(K, "reconcile_watch_lag_seconds")},
        ),
        graph(
            "Partial-rollout age",
            "The longest that an object has been progressing or failing.",
            "s",
            {"{{kind}}": KINDS.gauge(K, "reconcile_rollout_age_seconds")},
        ),
        graph(
            "Since the last answer",
            "The last proof that its watch works. It also climbs while nobody edits, unless a canary is configured.",
            "s",
            {"{{kind}}": age(KINDS.gauge(K, "reconcile_last_answer_timestamp_seconds"))},
            width=THIRD,
        ),
        graph(
            "Time to answer",
            "The 90th percentile, from a change to its answer. Unanswered changes are not in it.",
            "s",
            {"{{kind}}": f"histogram_quantile(0.9, {buckets})"},
            width=THIRD,
        ),
        graph(
            "Objects by state",
            "Unknown means that nothing in the status tells.",
            "short",
            {"{{kind}} {{state}}": f"{KINDS.gauge(f'{K}, state', 'reconcile_objects')} > 0"},
            width=THIRD,
        ),
        graph(
            "Spec and metadata writes",
            "Who gives the operator work.",
            "wps",
            {"{{kind}} {{manager}} {{part}}": f"sum by ({K}, manager, part) ({other_writes})"},
        ),
        graph(
            "Changes to children",
            "Steady recreations, or creations without deletions, are thrashing.",
            "ops",
            {"{{kind}}: {{child_kind}} {{action}}": children},
        ),
        graph(
            "Lifetime of children",
            "The median age of those that were deleted.",
            "s",
            {"{{kind}}: {{child_kind}}": f"histogram_quantile(0.5, {lifetimes})"},
        ),
        graph(
            "Piles",
            "Machine-made objects with no custom owner. Far more added than taken is a flood.",
            "ops",
            {"{{kind}} {{action}}": KINDS.rate(f"{K}, action", "reconcile_pile_changes_total")},
        ),
    ]


def _pods() -> list[Panel]:
    def increase(label: str, metric: str) -> str:
        return once(f"{P}, {label}", f"increase({select(metric, WORKLOAD.matchers)}[{GRAPH_WINDOW}])")

    renewed = WORKLOAD.gauge(f"{P}, lease", "reconcile_operator_lease_renewed_timestamp_seconds")
    return [
        graph(
            "Pods",
            "None wanted means that it was scaled to zero.",
            "short",
            {
                "{{operator}} ready": WORKLOAD.gauge(P, "reconcile_operator_pods", 'ready="true"'),
                "{{operator}} wanted": WORKLOAD.gauge(P, "reconcile_operator_desired_pods"),
            },
            empty=_UNKNOWN,
        ),
        graph(
            "Restarts and changes of leader",
            "Restarts are by the reason for which the container last ended.",
            "short",
            {
                "{{operator}} restart: {{reason}}": increase("reason", "reconcile_operator_restarts_total"),
                "{{operator}} new leader: {{lease}}": increase("lease", "reconcile_operator_leader_changes_total"),
            },
        ),
        graph(
            "Since the Lease was renewed",
            "Up to a scrape interval while there is a leader. Also how long a dead Pod has held a lock.",
            "s",
            {
                "{{operator}} {{lease}}": age(renewed),
                "{{operator}} lock {{lock}}": WORKLOAD.gauge(f"{P}, lock", "reconcile_operator_lock_abandoned_seconds"),
            },
            empty="No Lease known",
        ),
        graph(
            "Writes to its Pods",
            "A manager other than the kubelet that keeps writing is interfering.",
            "wps",
            {"{{operator}} {{manager}}": WORKLOAD.rate(f"{P}, manager", "reconcile_operator_pod_writes_total")},
        ),
    ]


def _requests() -> list[Panel]:
    request = "{{operator}} {{verb}} {{resource}} {{code}}"

    def audited(codes: str) -> str:
        rates = WORKLOAD.rate(f"{P}, verb, group, resource, code", "reconcile_api_requests_total", codes)
        return f"topk(15, {rates} > 0)"

    opened = WORKLOAD.gauge(f"{P}, group, kind", "reconcile_operator_watch_opened_timestamp_seconds")
    own_count = WORKLOAD.gauge(f"{P}, controller, result", "operator:controller_runtime_reconciles:rate")
    return [
        graph(
            "Refused requests",
            "From the audit log. Some 404s and 409s are normal; a steady 403 is not.",
            "reqps",
            {request: audited('code=~"[45].."')},
            empty=_NO_AUDIT,
        ),
        graph(
            "Refused without a success since",
            "From the first try to the latest, however rare they are. From the audit log.",
            "s",
            {request: WORKLOAD.gauge(f"{P}, verb, group, resource, code", "reconcile_api_refused_seconds")},
            empty=_NO_AUDIT,
        ),
        graph(
            "Refused writes, by its own count",
            "Those that a healthy operator does not get even now and then. From the operator's own metrics.",
            "reqps",
            {"{{operator}} {{code}}": WORKLOAD.gauge(f"{P}, code", "operator:rest_client_refused_writes:rate")},
            empty=_NOT_SCRAPED,
        ),
        graph(
            "Accepted requests",
            "The busiest, from the audit log.",
            "reqps",
            {request: audited('code!~"[45].."')},
            empty=_NO_AUDIT,
        ),
        graph(
            "Its no-op writes",
            "Accepted updates that changed nothing, by the kind written. From the audit log.",
            "wps",
            {"{{operator}} {{kind}}": WORKLOAD.rate(f"{P}, group, kind", "reconcile_noop_writes_total")},
            empty=_NO_AUDIT,
        ),
        graph(
            "Since it opened a watch",
            "From the audit log. Most clients open a new one every few minutes, so a line "
            "that only climbs may be a dead watch.",
            "s",
            {"{{operator}} {{kind}}": age(opened)},
            empty=_NO_AUDIT,
        ),
        graph(
            "No-op writes and conflicts on its kinds",
            "By any client, from the API server's metrics.",
            "wps",
            {
                "{{kind}} no-op": KINDS.gauge(K, "kind:reconcile_noop_writes:rate"),
                "{{kind}} conflict": KINDS.gauge(K, "kind:reconcile_conflicts:rate"),
            },
            width=THIRD,
            empty=_NO_APISERVER,
        ),
        graph(
            "Denials, by its own count",
            "401s and 403s, from the operator's own metrics.",
            "reqps",
            {"{{operator}} {{code}}": WORKLOAD.gauge(f"{P}, code", "operator:rest_client_denials:rate")},
            width=THIRD,
            empty=_NOT_SCRAPED,
        ),
        graph(
            "Reconciles, by its own count",
            "From controller-runtime's metrics. What lies above the estimate changed nothing.",
            "ops",
            {
                "{{operator}} {{controller}} {{result}}": own_count,
                "{{operator}} estimate": WORKLOAD.gauge(P, "operator:reconcile_passes:rate"),
            },
            width=THIRD,
            empty=_NOT_SCRAPED,
        ),
    ]
