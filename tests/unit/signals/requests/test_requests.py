from exporter.signals.requests import seen_requests, tally
from tests.unit.signals.requests.events import GROUP, event

REQUESTS = "reconcile_api_requests_total"
OPENED = "reconcile_operator_watch_opened_timestamp_seconds"
ALL = ("operator", "verb", "group", "resource", "code")


def stages(first, *names):
    return [first | {"stage": name} for name in names]


def test_a_request_counts_once_at_its_last_stage(rig):
    batch = [
        *stages(event("get"), "RequestReceived", "ResponseComplete"),
        *stages(event("create", 101), "RequestReceived", "ResponseStarted"),
        *stages(event("delete", 500), "RequestReceived", "Panic"),
        *stages(event("list", 401), "ResponseStarted"),
        *stages(event("watch"), "RequestReceived", "ResponseStarted"),
        *stages(event("watch", 403), "ResponseStarted", "ResponseComplete"),
        *stages(event("watch"), "ResponseComplete"),
    ]
    rig.post(*batch)
    rig.post(*batch)
    counted = [("get", "200"), ("delete", "500"), ("list", "401"), ("watch", "200"), ("watch", "403")]
    assert rig.series(REQUESTS, "verb", "code") == dict.fromkeys(counted, 1)


def test_a_replay_from_before_the_remembered_ids_is_not_counted_again(rig, monkeypatch):
    monkeypatch.setattr(seen_requests, "GENERATION", 10)
    batch = [event(at=rig.now - 100 + n) for n in range(35)]
    rig.post(*batch)
    rig.post(*batch)
    assert rig.series(REQUESTS, "verb") == {"list": 35}
    events = rig.series("reconcile_exporter_audit_events_total", "result")
    assert (events["too_old"], events["repeated"]) == (20, 15)


def test_all_who_are_no_operator_share_their_series(rig):
    rig.post(*(event(user=f"stranger-{n}") for n in range(100)))
    assert rig.series(REQUESTS, "operator_namespace", "operator") == {("", ""): 100}


def test_made_up_words_become_other(rig):
    rig.post(event("frobnicate", 299, apiGroup='x"\n', resource="y" * 300))
    assert rig.series(REQUESTS, *ALL) == {("one", "other", "other", "other", "other"): 1}


def test_an_operator_that_fills_its_series_hides_no_refusal_and_gets_room_again(rig):
    rig.post(*(event(resource=f"r{n}") for n in range(1000)), event("list", 403), event(user="two"))
    series = rig.series(REQUESTS, *ALL)
    assert len(series) == tally.MAX_SERIES_PER_OPERATOR + 3
    assert series["one", "list", "other", "other", "200"] == 1000 - tally.MAX_SERIES_PER_OPERATOR
    assert series["one", "list", GROUP, "widgets", "403"] == series["two", "list", GROUP, "widgets", "200"] == 1
    rig.now += tally.IDLE_SECONDS
    rig.wait(1)
    rig.post(event(resource="fresh"))
    assert rig.series(REQUESTS, "resource") == {"fresh": 1}


def test_series_stay_within_their_cap_and_lose_no_request(rig):
    rig.post(*(event(code=code, user=f"u{n}") for n in range(4000) for code in (200, 404)))
    series = rig.series(REQUESTS, *ALL)
    assert len(series) == 3 * tally.MAX_SERIES + 1
    assert sum(series.values()) == 8000


def test_the_latest_opened_watch_wins_in_any_order(rig):
    now = rig.now
    rig.post(
        event("watch", at=now - 10, stage="ResponseStarted"),
        event("watch", at=now - 300),
        event("watch", 403, at=now - 1, stage="ResponseStarted"),
        event("watch", at=now - 400, user="two"),
        event("watch", at=now, user="stranger"),
        event("watch", at=now, resource="gadgets"),
    )
    assert rig.series(OPENED, "operator", "kind") == {("one", "Widget"): now - 10, ("two", "Widget"): now - 400}
