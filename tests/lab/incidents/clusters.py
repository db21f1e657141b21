"""Clusters on which Prometheus does not get each API server's counters exactly once.

Each row serves counters for its own API group, as further scrape targets beside the real API server.
"""

import itertools

from prometheus_client import CollectorRegistry, Counter, start_http_server
from prometheus_client.core import CounterMetricFamily

from tests.lab.fast import FAST
from tests.lab.incidents.row import fires, row

_COUNTER = "apiserver_request"
_K3S_ENDPOINTS = (
    {"job": "kubelet", "endpoint": "https-metrics", "metrics_path": "/metrics"},
    {"job": "kube-controller-manager", "endpoint": "http-metrics"},
)


def _accepted_patches(resource):
    return {"group": resource.kind.group, "resource": resource.kind.plural, "verb": "PATCH", "code": "200"}


def _serve(stage, registry, labels):
    server, _ = start_http_server(0, "127.0.0.1", registry)
    stage.cleanup.callback(server.server_close)
    stage.cleanup.callback(server.shutdown)
    stage.scrape_targets.append((f"127.0.0.1:{server.server_port}", labels))


def _serve_as_k3s(stage, resource):
    """Returns the counter that the other components' ports serve. Raise it with each patch."""
    registry, labels = CollectorRegistry(), _accepted_patches(resource)
    patches = Counter(_COUNTER, "Requests.", list(labels), registry=registry).labels(**labels)
    for endpoint in _K3S_ENDPOINTS:
        _serve(stage, registry, endpoint)
    stage.must_show(f'count by (cluster) (rate({_COUNTER}_total{{group="{stage.group}", verb="PATCH"}}[1m]) > 0) > 2')
    return patches


class _BalancedServers:
    """A collector that answers each scrape with the next of several idle API servers' counts."""

    def __init__(self, resource, counts):
        self._labels = _accepted_patches(resource)
        self._counts = itertools.cycle(counts)

    def collect(self):
        family = CounterMetricFamily(_COUNTER, "Requests.", labels=list(self._labels))
        family.add_metric(list(self._labels.values()), next(self._counts))
        yield family


@row()
def balanced_scrapes(stage):
    """Nothing is written, but each scrape reaches another API server, so one counter reads 1246, 1169, 1219."""
    caches = stage.define("Cache")
    stage.operator(caches).ready(caches.create("main", spec={"size": 1}))
    registry = CollectorRegistry()
    registry.register(_BalancedServers(caches, [1246, 1169, 1219]))
    _serve(stage, registry, {"job": "managed-control-plane"})
    stage.wait_for_exporter()
    # Quiet although the counter seems to race.
    stage.must_show(f'rate({_COUNTER}_total{{group="{stage.group}"}}[1m]) > 10 * {FAST.noop_rate}')
    # The real API server beside it is believed throughout.
    untrusted = "max_over_time(instance:request_counters:untrusted[1h])"
    stage.must_show(f'process_start_time_seconds{{job="apiserver"}} unless on (cluster, job) {untrusted}')


@row()
def twice_scraped(stage):
    """Every write changes something, but k3s serves the API server's counters on the other components' ports too."""
    caches = stage.define("Cache")
    operator = stage.operator(caches)
    patches = _serve_as_k3s(stage, caches)
    names = [f"cache-{number}" for number in range(20)]
    for name in names:
        operator.ready(caches.create(name, spec={"size": 0}))
    sizes = itertools.count(1)

    def resize(name):
        operator.ready(caches.patch(name, spec={"size": next(sizes)}))
        patches.inc(2)

    stage.wait_for_exporter()
    stage.in_turn(len(names), names, resize)


@row(fires("OperatorNoopWrites", "Cache", form="apiserver"))
def twice_scraped_loop(stage):
    """On such a k3s cluster, an operator sends the same status every second."""
    caches = stage.define("Cache")
    operator = stage.operator(caches)
    patches = _serve_as_k3s(stage, caches)
    cache = operator.ready(caches.create("main", spec={"size": 1}))

    def resend():
        assert operator.ready(cache) == cache
        patches.inc()

    stage.wait_for_exporter()
    stage.every(1, resend)
    # Each write counts once, and not once an endpoint.
    stage.must_show(f'quantile_over_time(0.5, kind:reconcile_noop_writes:rate{{group="{stage.group}"}}[1h]) < 1.5')
