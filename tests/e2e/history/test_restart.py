"""One exporter with a store is killed and started again, while the cluster changes behind its back."""

import json
import re
from types import SimpleNamespace

import pytest

from tests.e2e.scene import owned_by, ready
from tests.lab import ControlPlane, Exporter, kinds, wait_for
from tests.lab.audit import Audit
from tests.lab.incidents.workloads import SERVICE_SPEC

GROUP = "restart.example.com"
SECRET = "planted-value"
CONFIG = """
thresholds: {confirm_for: 0, child_missing_after: 1, bridge: 20}
patience: [{kind: Shop, wait: 1s}]
"""
LOSERS = ("still-missing", "mended", "replaced", "retired")


def by_name(findings):
    return {each["name"]: each for each in findings}


@pytest.fixture(scope="module")
def story(tmp_path_factory):
    folder = tmp_path_factory.mktemp("history")
    with Audit() as audit, ControlPlane(flags=audit.apiserver_flags) as plane:
        operator = plane.client("shop-operator")
        shops, services = operator.define("Shop", GROUP), operator.resource(kinds.SERVICE)

        def make_shop(name):
            shop = shops.by("helm").create(name, spec={"card": SECRET, "web": True})
            shops.patch_status(name, conditions=[ready(message=SECRET)])
            return shop

        def make_service(shop):
            services.create(f"{shop['metadata']['name']}-web", metadata=owned_by(shop), spec=SERVICE_SPEC)

        made = {name: make_shop(name) for name in (*LOSERS, "fought", "healthy")}
        for name in LOSERS:
            make_service(made[name])
        flags = (f"--storage.path={folder}", *audit.exporter_flags)
        with Exporter(plane.kubeconfig(), *flags, config=CONFIG) as exporter:
            for name in LOSERS:
                services.delete(f"{name}-web")
            for manager, card in [("policy", "other"), ("helm", SECRET)] * 3:
                shops.by(manager).patch("fought", spec={"card": card})
            before = wait_for(lambda: exporter.get("/") and exporter.findings(), lambda found: len(found) == 5)
            path = f"/api/v1/objects/{GROUP}/Shop/default/still-missing"
            wait_for(lambda: any(each.get("by") == "admin" for each in exporter.json(path)["entries"]))
            wait_for(lambda: (folder / "history.db").read_bytes().count(b"has_namesake") >= len(LOSERS))
            wait_for(lambda: b"last_revert_at" in (folder / "history.db").read_bytes())
            exporter.process.kill()
            first_log = exporter.log

            make_service(made["mended"])
            shops.delete("replaced")
            make_shop("replaced")
            shops.by("helm").patch("retired", spec={"web": False})
            exporter.start()
            scrape = exporter.scrape()
            after = wait_for(exporter.findings, lambda found: sum(each["ended"] is None for each in found) == 2)
            yield SimpleNamespace(
                exporter=exporter,
                folder=folder,
                before=by_name(before),
                after=by_name(after),
                scrape=scrape,
                first_log=first_log,
                second_log=exporter.log.removeprefix(first_log),
                timeline=exporter.json(path),
            )


def test_the_first_scrape_has_what_only_the_old_process_saw(story):
    (missing,) = story.scrape.series("reconcile_child_missing_seconds")
    assert missing.labels["target_name"] == "still-missing-web"
    assert missing.value > story.before["still-missing"]["value"]
    assert story.scrape.value("reconcile_fight_recent_reverts", object_name="fought") == 5


def test_a_fault_that_goes_on_is_the_same_finding(story):
    for name in ("still-missing", "fought"):
        assert story.after[name]["ended"] is None
        assert [story.after[name][key] for key in ("id", "began")] == [
            story.before[name][key] for key in ("id", "began")
        ]


def test_what_was_mended_replaced_or_retired_meanwhile_ends(story):
    endings = {name: story.after[name]["ending"] for name in ("mended", "replaced", "retired")}
    assert endings == {"mended": "in_gap", "replaced": "deleted", "retired": "in_gap"}


def test_the_timeline_names_who_deleted_the_child_and_shows_the_gap(story):
    entries = {each["type"]: each for each in story.timeline["entries"]}
    assert (entries["child_deleted"]["target"]["name"], entries["child_deleted"]["by"]) == (
        "still-missing-web",
        "admin",
    )
    assert entries["child_deleted"]["at"] <= entries["gap"]["at"] < entries["gap"]["until"]


def test_a_fight_shows_both_sides(story):
    entries = story.exporter.json(f"/api/v1/objects/{GROUP}/shop/default/fought")["entries"]
    writes = [each for each in entries if each.get("paths") == ["spec.card"]]
    assert {by: sum(each.get("count", 1) for each in writes if each["by"] == by) for by in ("helm", "policy")} == {
        "helm": 3,
        "policy": 3,
    }


def test_the_log_has_one_line_for_each_beginning_and_each_end(story):
    def subjects(message, log):
        return sorted(re.findall(f'msg="A finding {message}" .*subject="Shop default/([a-z-]+)"', log))

    assert subjects("began", story.first_log) == sorted([*LOSERS, "fought"])
    assert subjects("began", story.second_log) == subjects("ended", story.first_log) == []
    assert subjects("ended", story.second_log) == ["mended", "replaced", "retired"]


def test_the_store_holds_no_value_and_nothing_of_a_healthy_objects_past(story):
    stored = (story.folder / "history.db").read_bytes()
    assert b"spec.card" in stored
    assert SECRET.encode() not in stored
    assert f"object/{GROUP}/Shop/default/healthy".encode() not in stored


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("status=open", {"still-missing", "fought"}),
        ("status=ENDED&alert=operatorchildmissing", {"mended", "replaced", "retired"}),
        (f"kind=shop.{GROUP}&namespace=default&name=fought&operator=&blame=unknown", {"fought"}),
        ("kind=Shop.other.example", set()),
        ("namespace=%27%20OR%201%3D1%20--", set()),
        ("since=2100-01-01", {"still-missing", "fought"}),
    ],
)
def test_findings_can_be_filtered(story, query, names):
    page = story.exporter.json(f"/api/v1/findings?{query}")
    assert (set(by_name(page["findings"])), page["total"]) == (names, len(names))


def test_pages_follow_one_another(story):
    seen, offset = [], 0
    while offset is not None:
        page = story.exporter.json(f"/api/v1/findings?limit=2&offset={offset}")
        seen, offset = seen + page["findings"], page["next_offset"]
    assert [each["id"] for each in seen] == [each["id"] for each in story.exporter.findings()]
    assert [each["ended"] is None for each in seen] == [True, True, False, False, False]


@pytest.mark.parametrize(
    "query",
    ["limit=0", "limit=1001", "limit=%C2%B2", "offset=-1", "status=closed", "blame=me", "since=yesterday", "colour=red",
     "kind=a&kind=b", "name=%00", "namespace=" + "x" * 601, "offset=" + "9" * 500],
)  # fmt: skip
def test_a_bad_parameter_gets_a_400_that_names_it(story, query):
    response = story.exporter.get(f"/api/v1/findings?{query}")
    answer, name = json.loads(response.data), query.partition("=")[0]
    assert (response.status, answer["parameter"]) == (400, name)
    assert name in answer["error"]


def test_an_unknown_object_gets_a_404(story):
    assert story.exporter.get(f"/api/v1/objects/{GROUP}/Shop/default/never%1b").status == 404
