import itertools

import pytest

from exporter.signals.requests import lasting_refusals
from tests.unit.signals.requests.events import event
from tests.unit.signals.requests.rig import Rig

REFUSED = "reconcile_api_refused_seconds"
# controller-runtime's pauses, for an hour and a half.
BACK_OFF = [min(0.005 * 2**attempt, 1000) for attempt in range(22)]
EACH_MINUTE = [60] * 30


def request(verb, code, *, message="", unauthorized=False, **options):
    """A function of the time that gives the request's event."""
    decision = {"authorization.k8s.io/decision": "forbid" if unauthorized else "allow"}
    answer = {"responseStatus": {"code": code, "message": message}, "annotations": decision}
    return lambda at: event(verb, code, at=at, **options) | answer


def forbidden(verb, **options):
    return request(verb, 403, unauthorized=True, **options)


def play(rig, pauses, *requests):
    """Sends the requests after each pause. Returns the most seconds that were ever exported."""
    longest = 0
    for pause in pauses:
        rig.now += pause
        for each in requests:
            rig.post(each(rig.now - 0.01))
            longest = max([longest, *rig.series(REFUSED, "verb", "code").values()])
    return round(longest)


FAULTS = {
    "an immutable field, beside a sibling": [request("patch", 422), request("patch", 200, name="b")],
    "read, then refused": [request("get", 200), request("update", 422), request("update", 409)],
    "create, and update what exists": [request("create", 409), request("update", 422)],
    "only its status": [request("update", 413, subresource="status"), request("update", 200)],
    "too large for etcd": [request("update", 500)],
    "a dry run succeeds": [request("patch", 422), request("patch", 200, query="dryRun=All")],
    "a policy denies a creation": [request("create", 403)],
    "no right in one namespace": [forbidden("create", name=""), request("create", 201, namespace="other")],
    "no right to one object": [forbidden("update"), request("update", 200, name="b")],
    "no right to delete": [forbidden("delete")],
    "no right to evict": [forbidden("create", subresource="eviction")],
    "an informer may not list": [forbidden("list", name="", query="limit=500&resourceVersion=0")],
    "an informer may not watch": [request("list", 200, name=""), forbidden("watch", name="")],
    "a conversion webhook is down": [request("list", 500, name="")],
}
TWINS = {
    "a read that probes": [forbidden("get"), request("get", 200, namespace="other")],
    "a list that probes": [forbidden("list", name="", query="limit=1")],
    "an absent API": [request("list", 404)],
    "an invalid creation that probes": [request("create", 422), request("create", 201, name="b")],
    "a dry run": [request("patch", 422, query="force=true&dryRun=All")],
    "a terminating namespace": [request("create", 403, message="in namespace shop because it is being terminated")],
    "a full quota": [request("create", 403, message='pods "a" is forbidden: exceeded quota: compute, requested: 1')],
    "a disruption budget": [request("create", 429, subresource="eviction")],
    "a webhook holds an eviction": [request("create", 403, subresource="eviction")],
    "a protected object": [request("delete", 403)],
    "a Pod that does not answer": [request("get", 500, subresource="proxy")],
    "Events": [forbidden("create", apiGroup="", resource="events")],
    "reviews": [forbidden("create", apiGroup="authentication.k8s.io", resource="tokenreviews")],
    "no streamed list": [request("watch", 422, query="sendInitialEvents=true&watch=true")],
    "then a success": [request("update", 500), request("update", 200)],
    "then a patch": [forbidden("update"), request("patch", 200)],
    "then made again": [request("update", 422), request("delete", 200), request("create", 201)],
    "then gone": [request("update", 422), request("update", 404)],
    "conflicts": [request("update", 409)],
    "no operator": [request("update", 422, user="stranger")],
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_lasts_from_its_first_try_to_its_last(name, rig):
    assert play(rig, EACH_MINUTE, *FAULTS[name]) == 29 * 60


@pytest.mark.parametrize("name", TWINS)
def test_a_healthy_twin_gets_no_series(name, rig):
    assert play(rig, EACH_MINUTE, *TWINS[name]) == 0


@pytest.mark.parametrize("refusal", [request("patch", 422), request("create", 422), forbidden("get")])
def test_a_back_off_is_no_probe_and_shows_through_its_pauses_until_it_succeeds(refusal, rig):
    play(rig, BACK_OFF, refusal)
    rig.now += 1000
    assert rig.series(REFUSED, "target_namespace", "target_name") == {("shop", "a"): pytest.approx(5310, abs=1)}
    rig.post(event(refusal(0)["verb"], at=rig.now))
    assert rig.series(REFUSED, "verb") == {}


def test_a_read_that_was_allowed_is_no_probe(rig):
    play(rig, [0], request("get", 200))
    assert play(rig, EACH_MINUTE, forbidden("get")) == 29 * 60


def test_a_probe_whose_pauses_come_to_double_by_chance_is_still_one(rig):
    assert play(rig, [*EACH_MINUTE, 10, 20, 40, 80, 160], forbidden("get")) == 0


def test_a_missing_right_is_one_refusal_for_all_objects(rig):
    for number in range(5):
        play(rig, [600], forbidden("update", name=f"route-{number}"))
    assert rig.series(REFUSED, "target_name") == {"": pytest.approx(2400)}
    play(rig, [1], request("update", 200, name="another"))
    assert rig.series(REFUSED, "target_name") == {}


def test_tries_an_hour_apart_count_from_the_fourth(rig):
    assert play(rig, [3600] * 3, request("update", 422)) == 0
    assert play(rig, [3600], request("update", 422)) == 3 * 3600


def test_what_is_given_up_stops_growing_goes_and_is_not_added_to_the_next_start(rig):
    for _ in range(5):
        assert play(rig, [0, 5, 10, 20, 40], forbidden("create")) == 75
        rig.now += 779
        assert rig.series(REFUSED, "verb") == {"create": pytest.approx(75)}
        rig.now += 2
        assert rig.series(REFUSED, "verb") == {}


def test_one_odd_answer_does_not_rename_a_lasting_refusal(rig):
    play(rig, [60], request("update", 500))
    play(rig, EACH_MINUTE, request("update", 422))
    play(rig, [60], request("update", 500))
    assert list(rig.series(REFUSED, "code")) == ["422"]


@pytest.mark.parametrize("by_annotation", [False, True])
def test_a_silence_holds_for_its_object_alone(by_annotation):
    rig = Rig(silences=[] if by_annotation else [{"name": "a", "faults": ["refusal"]}])
    rig.annotations = {"a": {"reconcile-exporter/silence": "refusal"}} if by_annotation else {}
    rig.relist("b")
    assert play(rig, EACH_MINUTE, request("update", 422)) == 0
    play(rig, [60] * 4, request("update", 422), request("update", 422, name="b"))
    assert list(rig.series(REFUSED, "target_name")) == ["b"]


def test_many_objects_are_one_series_and_many_resources_hide_no_other_operator(rig):
    many = [request("update", 422, resource=f"r{n}", name=name) for n, name in itertools.product(range(30), "ab")]
    play(rig, [60], request("update", 422, resource="r29", name='"<made up>'))
    for _ in range(4):
        rig.now += 60
        rig.post(*(each(rig.now) for each in [*many, request("update", 422, resource="r29", name='"<made up>')]))
        rig.post(event("update", 422, at=rig.now, user="two"))
    series = rig.series(REFUSED, "operator", "resource", "target_name")
    assert len(series) == lasting_refusals.MAX_SERIES + 1
    assert {("one", "r29", "other"), ("two", "widgets", "a")} <= series.keys()


def test_dry_runs_and_a_terminating_namespace_are_counted_as_expected(rig):
    play(rig, [1] * 3, *TWINS["a dry run"], *TWINS["a terminating namespace"], request("patch", 422))
    assert rig.series("reconcile_api_expected_refusals_total", "code") == {"403": 3, "422": 3}
    assert rig.series("reconcile_api_requests_total", "code") == {"403": 3, "422": 6}
