"""Which operator is worst."""

from dataclasses import replace

from grafana_foundation_sdk.models.dashboard import Dashboard

from dashboards import tables
from dashboards.panels import HALF, THIRD, Column, Link, Panel, figure, graph, listing, page
from dashboards.promql import OPERATOR, OPERATOR_OF_KIND, K, O, P, Scope, chosen, firing, select

_TEAM = chosen("team")
# These series have no team, so they are there only while the variable is at All.
_EVERY_KIND = select("reconcile_exporter_watch_up", _TEAM)
_TEAMS_OPERATORS = select("reconcile_operator_team_info", _TEAM)
_TEAMS_KINDS = f"{select('reconcile_operator_info')} and on ({P}) {_TEAMS_OPERATORS}"
_ANY_SUSPECT = f"group by ({O}) ({select('', *tables.OF_A_SUSPECT)})"
_TEAMS_SUSPECTS = f"group by ({O}) ({select('', *tables.OF_A_SUSPECT, _TEAM)})"

ALL = Scope()
# A team sees the kinds of the operators that it runs, and among the suspects its own objects too.
KINDS = Scope(kinds=f"{_EVERY_KIND} or ({_TEAMS_KINDS})")
OPERATORS = Scope(kinds=f"{select('reconcile_operator_desired_pods', _TEAM)} or {_TEAMS_OPERATORS}", on=P)
SUSPECTS = Scope(kinds=f"{_TEAMS_SUSPECTS} or ({_ANY_SUSPECT} and on ({K}) ({_TEAMS_KINDS}))", on=O)
_KIND = "{{kind}}.{{group}}"
_READY_PODS = OPERATORS.gauge(P, "reconcile_operator_pods", 'ready="true"')


def build() -> Dashboard:
    return page(
        "fleet",
        "Every operator, worst first.",
        {"team": select("", '__name__=~"reconcile_(object|operator)_team_info"')},
        {
            "Now": [*_figures(), _operators(), tables.alerts(firing(_TEAM)), tables.suspects(SUSPECTS)],
            "The worst kinds over time": _trends(),
            "What the exporter cannot see": _blind_spots(),
        },
    )


def _count(series: str) -> str:
    """0 only while an exporter is there to say so."""
    return f"sum({series}) or 0 * group({select('reconcile_exporter_build_info')})"


def _figures() -> list[Panel]:
    wanted = OPERATORS.gauge(P, "reconcile_operator_desired_pods")
    states = f"{K}, state"
    return [
        figure(
            "Critical alerts",
            "Operators that are down, and changes that go unanswered.",
            _count(firing(tables.CRITICAL, _TEAM)),
            colour="red",
        ),
        figure("Warnings", "All other alerts about operators.", _count(firing(tables.WARNING, _TEAM)), colour="orange"),
        figure(
            "Operators not ready",
            "They want Pods and have no ready one.",
            _count(f"({_READY_PODS} == bool 0) and {wanted} > 0"),
            colour="red",
        ),
        figure(
            "Blind kinds",
            "No replica can watch them, so nothing here speaks for them.",
            _count(tables.blind(KINDS)),
            colour="orange",
        ),
        figure(
            "Failing objects",
            "Custom resources whose status, or whose child, reports a fault.",
            _count(KINDS.gauge(states, "reconcile_objects", 'state="failing"')),
            colour="orange",
        ),
        figure("Objects", "All custom resources that are watched.", _count(KINDS.gauge(states, "reconcile_objects"))),
    ]


def _by_operator(combine: str, of_kinds: str) -> str:
    """Kinds that have no known operator are put together by API group, which mostly comes to the same."""
    known = f"{combine} by ({P}) ({of_kinds} * on ({K}) group_left ({OPERATOR}) {OPERATOR_OF_KIND})"
    return f"{known}\nor {combine} by (cluster, group) ({of_kinds} unless on ({K}) {OPERATOR_OF_KIND})"


def _operators() -> Panel:
    kinds = f"({KINDS.gauge(K, 'reconcile_objects')} or {tables.blind(KINDS)})"
    rows = f"{_by_operator('group', kinds)}\nor {OPERATORS.gauge(P, 'reconcile_operator_desired_pods')}"

    def alerts(severity: str) -> str:
        known, unknown = firing(severity, _TEAM, 'operator!=""'), firing(severity, _TEAM, 'operator=""')
        return f"count by ({P}) ({known})\nor count by (cluster, group) ({unknown})\nor 0 * ({rows})"

    return listing(
        "Operators, worst first",
        "Where no operator was identified, the row is an API group. An empty cell has nothing to measure, or is blind.",
        f"{P}, group",
        [
            Column("Critical", alerts(tables.CRITICAL), bad_from=1, colour="red"),
            Column("Warnings", alerts(tables.WARNING), bad_from=1),
            Column("Blind kinds", _by_operator("sum", tables.blind(KINDS)), bad_from=1),
            *(replace(each, query=_by_operator(how, each.query)) for each, how in tables.signal_columns(KINDS)),
            Column("Ready pods", _READY_PODS),
        ],
        {"operator": tables.TO_OPERATOR, "group": Link("operator", ("group",))},
        height=11,
    )


def _trends() -> list[Panel]:
    def worst(query: str) -> dict[str, str]:
        return {_KIND: f"topk(10, {query} > 0)"}

    return [
        graph(
            "Oldest unanswered change",
            "A line that climbs steadily is an operator that has stopped listening.",
            "s",
            worst(KINDS.gauge(K, "reconcile_watch_lag_seconds")),
            width=THIRD,
        ),
        graph(
            "Oldest rollout",
            "The longest that an object has been progressing or failing.",
            "s",
            worst(KINDS.gauge(K, "reconcile_rollout_age_seconds")),
            width=THIRD,
        ),
        graph(
            "Reconciles",
            "An estimate from writes. A step up with no change by users suggests a loop.",
            "ops",
            worst(KINDS.rate(K, "reconcile_passes_total")),
            width=THIRD,
        ),
        graph(
            "Wasted writes",
            "Updates that changed only a transition time, the order of a list, or nothing.",
            "wps",
            worst(KINDS.rate(K, "reconcile_wasted_writes_total")),
            width=THIRD,
        ),
        graph(
            "No-op writes",
            "Updates that the API server accepted and no watch saw. Needs the API server's metrics.",
            "wps",
            worst(KINDS.gauge(K, "kind:reconcile_noop_writes:rate")),
            width=THIRD,
        ),
        graph(
            "Denied requests",
            "From any client, as the API server's metrics name none.",
            "reqps",
            {"denied": ALL.gauge("cluster", "cluster:authorization_denials:rate")},
            width=THIRD,
            empty="None, or the API server is not scraped",
        ),
        graph(
            "Failed calls of admission webhooks",
            "Each one refused a request. A webhook's deliberate denials are left out.",
            "reqps",
            {"{{webhook}}": ALL.gauge("cluster, webhook", "webhook:admission_failures:rate")},
            width=3 * THIRD,
            empty="None, or the API server is not scraped",
        ),
    ]


def _blind_spots() -> list[Panel]:
    errors = KINDS.rate(f"{K}, reason", "reconcile_exporter_watch_errors_total")
    dropped = KINDS.gauge(K, "reconcile_exporter_suspects_dropped")
    return [
        graph(
            "Failing watches",
            "Failed attempts on kinds that no replica can watch. For the reason forbidden, the exporter's page "
            "has the `reconcile-exporter rbac` command that grants them.",
            "ops",
            {f"{_KIND} {{{{reason}}}}": f"{errors} > 0 and on ({K}) {tables.blind(KINDS)}"},
            width=HALF,
        ),
        graph(
            "Suspects left out",
            "Past the caps, so they are in no table and fire no alert of their own.",
            "short",
            {_KIND: f"{dropped} > 0"},
            width=HALF,
        ),
    ]
