"""The daemon's only write."""

import json

import pytest

from tests.lab import Exporter, wait_for
from tests.lab.webhook import Webhook

GROUP = "canary.example.com"
WRITES = "reconcile_exporter_canary_writes_total"
UP = "reconcile_exporter_canary_up"


@pytest.fixture(scope="module")
def topics(plane):
    spec = {"type": "object", "properties": {"note": {"type": "string"}}}
    status = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
    schema = {"type": "object", "properties": {"spec": spec, "status": status}}
    return plane.client().define("Topic", GROUP, schema=schema)


def exporter_for(kubeconfig, *canaries):
    common = {"kind": f"Topic.{GROUP}", "namespace": "default", "field": "spec.note", "interval": "5s"}
    config = {"canaries": [common | canary for canary in canaries], "watch": {"include": f"*.{GROUP}"}}
    return Exporter(kubeconfig, config=json.dumps(config))


def test_replicas_share_one_change_an_interval_and_both_see_it_answered(plane, topics):
    topics.create("shared", spec={})
    topics.by("operator").patch_status("shared", observedGeneration=1)
    kubeconfig = plane.kubeconfig()
    with (
        topics.watch() as events,
        exporter_for(kubeconfig, {"name": "shared"}) as one,
        exporter_for(kubeconfig, {"name": "shared"}) as two,
    ):
        notes = [int(next(events)[1]["spec"]["note"].removeprefix("canary-")) for _ in range(3)]
        assert min(notes[1] - notes[0], notes[2] - notes[1]) >= 4
        for replica in (one, two):
            wait_for(lambda replica=replica: replica.scrape().value("reconcile_watch_lag_seconds"))
            assert replica.scrape().value(UP) == 1

        def answer_and_look():
            generation = topics.get("shared")["metadata"]["generation"]
            topics.by("operator").patch_status("shared", observedGeneration=generation)
            return [replica.scrape().value("reconcile_watch_lag_seconds") for replica in (one, two)]

        wait_for(answer_and_look, lambda lags: lags == [0, 0])
    topics.delete("shared")


def test_a_write_that_fails_is_the_exporters_problem_and_recovers(plane, topics):
    for name in ("refused", "misspelt"):
        topics.create(name, spec={})
        topics.by("operator").patch_status(name, phase="Ready")
    plane.grant("canary-user", ["*"])
    canaries = [{"name": "refused"}, {"name": "misspelt", "field": "spec.noet"}, {"name": "absent"}]
    with exporter_for(plane.kubeconfig("canary-user"), *canaries) as exporter:
        wait_for(lambda: exporter.scrape().value(WRITES, object_name="refused", result="forbidden"))
        scrape = exporter.scrape()
        assert scrape.value(UP, object_name="refused") == scrape.value(UP, object_name="absent") == 0
        assert scrape.value("reconcile_watch_lag_seconds") == 0

        plane.grant("canary-user", [GROUP], verbs=["patch"])
        wait_for(lambda: exporter.scrape().value(UP, object_name="refused"))
        wait_for(lambda: exporter.scrape().value(WRITES, object_name="misspelt", result="rejected"))
        assert exporter.scrape().value(UP, object_name="misspelt") == 0
        assert exporter.log.count(f"Cannot change the canary Topic.{GROUP} default/refused: forbidden") == 1
        assert exporter.log.count("default/absent is not among the watched objects") == 1


def test_a_change_that_a_webhook_turns_back_is_no_change_even_if_the_version_moves(plane, topics):
    def turn_back_and_stamp(new, old):
        new["spec"] = old["spec"]
        new["metadata"]["annotations"] = {"seen": old["metadata"]["resourceVersion"]}

    guarded = topics.within(plane.client().namespace("canary-guarded"))
    guarded.create("guarded", spec={"note": "fixed"})
    with Webhook(plane, guarded, turn_back_and_stamp) as webhook:
        webhook.wait_until_called(lambda: guarded.patch("guarded", spec={"note": "fixed"}))
        with exporter_for(plane.kubeconfig(), {"name": "guarded", "namespace": "canary-guarded"}) as exporter:
            scrape = wait_for(exporter.scrape, lambda scrape: scrape.value(WRITES, result="no_change"))
            assert (scrape.value(UP), scrape.value("reconcile_watch_lag_seconds")) == (0, 0)
