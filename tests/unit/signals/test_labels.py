"""The slots of a bounded label go to the values that are in use now."""

from exporter.signals.rollouts.failing_parts import MAX_LABELS_PER_KIND
from exporter.signals.rollouts.rollout_age import MAX_REASONS_PER_KIND
from exporter.signals.support.labels import GONE_AFTER, IDLE_AFTER, REGULAR_WRITES, REVIEW_EVERY, WriterLimiter
from exporter.signals.write_rate import MAX_MANAGERS_PER_KIND
from tests.bench.databases import stamp
from tests.bench.rig import START, Rig, ready, widget
from tests.unit.objects.test_crowded_fields import word
from tests.unit.objects.versions import KIND


def test_a_real_operator_gets_a_name_amid_endless_jobs_and_a_steady_one_keeps_its_count():
    rig = Rig()
    rig.list(KIND, [widget(KIND, "w")])
    authors = [f"job-{number}" for number in range(3000)]
    authors[::100] = ["steady"] * 30
    authors[2001::100] = ["real"] * 10
    for number, author in enumerate(authors):
        rig.now += 0.05
        rig.send(KIND, "MODIFIED", widget(KIND, "w", spec={"size": -number}, author=author, at=rig.now))
    writes = {each.labels["manager"]: each.value for each in rig.scrape().series("reconcile_writes_total")}
    assert writes["steady"] == 30
    assert 0 < writes["real"] <= 10 - (REGULAR_WRITES - 1)
    assert len(writes) == MAX_MANAGERS_PER_KIND + 1


def test_a_writer_keeps_its_slot_until_it_has_been_silent():
    released = []
    limiter = WriterLimiter(1, released.append)
    limiter.admit("first", 0)
    assert {limiter.admit("busy", IDLE_AFTER - 1) for _ in range(20)} == {"other"}
    assert [limiter.admit(name, IDLE_AFTER) for name in ("passing", "busy")] == ["other", "busy"]
    assert limiter.admit("passing", IDLE_AFTER + GONE_AFTER) == "passing"
    assert released == ["first", "busy"]


def condition(name, reason):
    return {"type": name, "status": "False", "reason": reason, "lastTransitionTime": stamp(START - 600)}


def causes_after_churn(status_with, count, metric):
    rig = Rig()
    rig.list(KIND, [widget(KIND, "old", status=status_with("OldFailure"))])
    for number in range(count):
        passing = widget(KIND, "passing", status=status_with(f"Node{word(number)}Failed"))
        rig.send(KIND, "MODIFIED", passing)
        rig.send(KIND, "DELETED", passing)
    rig.wait(1)
    for number in range(count):
        rig.send(KIND, "MODIFIED", widget(KIND, "new", status=status_with(f"Disk{word(number)}Failed")))
    rig.send(KIND, "MODIFIED", widget(KIND, "new", status=status_with("NewFailure")))

    def causes():
        return {each.labels["object_name"]: each.labels["cause"] for each in rig.scrape().series(metric)}

    rig.wait(int(REVIEW_EVERY) - 1)
    before = causes()
    rig.wait(1)
    return before, causes()


EXPECTED = ({"old": "OldFailure", "new": "other"}, {"old": "OldFailure", "new": "NewFailure"})


def test_the_causes_of_rollouts_that_are_over_make_room():
    def status_with(reason):
        return {"conditions": [condition("Ready", reason)]}

    assert causes_after_churn(status_with, 2 * MAX_REASONS_PER_KIND, "reconcile_object_blame_info") == EXPECTED


def test_the_causes_of_parts_that_no_longer_fail_make_room():
    def status_with(reason):
        return {"conditions": [*ready()["conditions"], condition("BackupSucceeded", reason)]}

    assert causes_after_churn(status_with, 2 * MAX_LABELS_PER_KIND, "reconcile_object_failing_part_seconds") == EXPECTED
