import contextlib

from tests.e2e.deploy.pod import Pod
from tests.lab import programs, wait_for

# Their values depend on the moment at which each process read an event.
TIMED = ("_seconds", "_seconds_sum", "_seconds_bucket", "reconcile_passes_total")


def custom_series(pod):
    return {
        (sample.name, *sorted(sample.labels.items())): None if sample.name.endswith(TIMED) else sample.value
        for sample in pod.scrape().samples
        if sample.labels.get("group", "").endswith((".example", "kyverno.io"))
        # A list may meet a 429 while the server fills a cache.
        and sample.name != "reconcile_exporter_watch_errors_total"
    }


def test_two_shards_export_what_one_exporter_does(site):
    shards = [{"name": "data", "groups": ["data.example", "kyverno.io"]}]
    site.install("whole")
    site.install("split", values={"shards": shards, "replicas": 2}, version=programs.HELM_3)
    assert site.installed("split").rules() == site.installed("whole").rules()

    with contextlib.ExitStack() as stack:
        places = [("whole",), ("split", "reconcile-exporter-data"), ("split",)]
        whole, data, rest = pods = [stack.enter_context(Pod(site.plane, *place)) for place in places]
        for pod in pods:
            wait_for(lambda pod=pod: pod.kinds(up=False), lambda blind: not blind)

        topic = site.topics.create("sharded", spec={"partitions": 1})
        owner = {key: topic[key] for key in ("apiVersion", "kind")} | {
            "name": "sharded",
            "uid": topic["metadata"]["uid"],
        }
        site.issuers.create("sharded")
        for pod in (whole, data):
            wait_for(lambda pod=pod: pod.scrape().total("reconcile_exporter_watch_events_total", resource="topics"))
        site.backups.create("sharded", metadata={"ownerReferences": [owner]})
        site.topics.by("operator").patch_status("sharded", phase="Ready")
        site.issuers.by("operator").patch_status("sharded", phase="Failed")
        wait_for(lambda: whole.scrape().total("reconcile_writes_total", part="status"), lambda count: count == 2)
        wait_for(lambda: whole.scrape().total("reconcile_child_changes_total", kind="Topic", child_kind="Backup"))

        def differences():
            return set(custom_series(whole).items()) ^ {*custom_series(data).items(), *custom_series(rest).items()}

        wait_for(differences, lambda found: not found)
        assert not custom_series(data).keys() & custom_series(rest).keys()
        assert {"Topic.data.example", "Backup.jobs.data.example", "Pod"} <= data.kinds(up=True)
        assert {"Issuer.certs.example", "Pod"} <= rest.kinds(up=True)
