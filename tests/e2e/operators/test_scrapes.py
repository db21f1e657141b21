"""A scrape can come between any two events, with no tick before it. It must change nothing and raise no false alarm."""

import pytest

from exporter.objects.intake import Intake
from exporter.operators.directory import GRACE_SECONDS, Operator
from exporter.signals.operator_health import DESIRED_PODS, INFO, LEADER_CHANGES, PODS, RESTARTS, OperatorHealth
from exporter.signals.support.signal import Scrape
from tests.e2e.operators.cluster import STATUS, OperatorCluster, rule
from tests.lab import kinds


@pytest.fixture
def cluster(scene, widgets):
    with OperatorCluster(scene) as cluster:
        yield cluster


def collect(assembly):
    """OperatorHealth's series, without a tick."""
    (health,) = (signal for signal in assembly.signals if isinstance(signal, OperatorHealth))
    samples = health.collect(Scrape(assembly.index.clock(), assembly.policy))
    return {(sample.metric.name, *sample.labels): sample.value for sample in samples}


def values(assembly, metric):
    """One metric's series, keyed by the labels after the operator's namespace."""
    return {key[2:]: value for key, value in collect(assembly).items() if key[0] == metric.name}


class TwinIntake:
    """Passes each call on to two exporters' intakes, and then runs `after`."""

    def __init__(self, intakes, after):
        self._intakes = intakes
        self._after = after

    def __getattr__(self, name):
        def call(*args):
            for intake in self._intakes:
                getattr(intake, name)(*args)
            self._after()

        return call


def test_an_exporter_scraped_after_every_event_gives_the_same_series_as_one_left_alone(scene, widgets, cluster):
    alone, its_intakes = scene.assembly, scene.streams
    scene.restart()
    scraped = scene.assembly

    def scrape():
        collect(scraped)
        scraped.operators.known_operator_of(f"system:serviceaccount:{scene.namespace}:acme")
        for kind in scraped.index.custom_kinds():
            scraped.operators.primary(kind)

    def tick_both_after(seconds):
        scene.now += seconds
        alone.index.tick()
        scraped.index.tick()
        assert collect(scraped) == collect(alone)

    scene.streams = {kind: TwinIntake((each, its_intakes[kind]), scrape) for kind, each in scene.streams.items()}

    # Restarts count from when the operator is found, which a scrape must not bring forward.
    acme = cluster.workload("acme")
    binding = cluster.bind(cluster.role(STATUS), "acme")
    first, second = cluster.pod(acme), cluster.pod(acme)
    cluster.restarted(first, 1)
    cluster.renew(first)
    tick_both_after(1)
    cluster.restarted(first, 2)
    tick_both_after(1)
    assert values(scraped, RESTARTS)["acme", "Error"] == 1

    # For a moment "lock" looks abandoned, and a scrape then must not reset its count.
    cluster.renew(second)
    tick_both_after(30)
    cluster.renew(second, "other")
    cluster.renew(second)
    tick_both_after(1)
    assert values(scraped, LEADER_CHANGES) == {("acme", "lock"): 1, ("acme", "other"): 0}

    scene.streams[kinds.POD].down("forbidden")
    scene.relist()
    tick_both_after(1)

    # The grace period starts at the tick, not at the scrape before it.
    cluster.install("runner-up", [rule("*")])
    cluster.of[kinds.CLUSTER_ROLE_BINDING].delete(binding["metadata"]["name"])
    tick_both_after(10)
    tick_both_after(GRACE_SECONDS - 1)
    assert [key[0] for key in values(scraped, INFO)] == ["acme"]
    tick_both_after(2)
    assert [key[0] for key in values(scraped, INFO)] == ["runner-up"]


@pytest.fixture(params=["inferred", "configured"])
def pod(request, scene, cluster):
    """The one ready Pod of the operator acme, which a tick has found."""
    pod = cluster.pod(cluster.install("acme"))
    if request.param == "configured":
        scene.restart(operators=[{"kind": "Widget", "namespace": scene.namespace, "name": "acme"}])
    scene.index.tick()
    assert values(scene.assembly, PODS) == {("acme", "true"): 1, ("acme", "false"): 0}
    return pod


def test_an_operator_uninstalled_since_the_tick_is_not_shown_as_down(scene, cluster, pod):
    cluster.of[kinds.DEPLOYMENT].delete("acme")
    cluster.of[kinds.POD].delete(pod)
    assert [values(scene.assembly, metric) for metric in (INFO, PODS, DESIRED_PODS)] == [{}, {}, {}]


def test_a_custom_kind_closed_since_the_tick_has_no_operator(scene, widgets, pod):
    scene.streams[widgets.kind].close()
    assert values(scene.assembly, INFO) == {}


@pytest.mark.parametrize("kind", [kinds.POD, kinds.DEPLOYMENT], ids=lambda kind: kind.name)
def test_pods_are_left_out_from_when_a_kind_closes_until_it_is_listed_again(scene, pod, kind):
    resource = scene.index.kinds[kind.group, kind.name].resource
    scene.streams[kind].close()
    assert values(scene.assembly, PODS) == {}
    scene.streams[kind] = Intake(scene.index, resource, "")
    assert values(scene.assembly, PODS) == {}
    scene.relist(kind)
    assert values(scene.assembly, PODS).get(("acme", "true")) != 0
    scene.index.tick()
    assert values(scene.assembly, PODS)["acme", "true"] == 1


def test_known_operator_of_waits_for_a_refresh_but_never_names_a_deleted_workload(scene, cluster):
    operators, username = scene.assembly.operators, f"system:serviceaccount:{scene.namespace}:acme"
    cluster.install("acme")
    assert operators.known_operator_of(username) is None
    assert operators.of_user(username) == operators.known_operator_of(username) == Operator(scene.namespace, "acme")
    cluster.of[kinds.DEPLOYMENT].delete("acme")
    assert operators.known_operator_of(username) is None
