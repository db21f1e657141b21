"""An incident is read in Chromium: findings are filtered, and lead to timelines. It spans a restart."""

import time
from types import SimpleNamespace

import pytest

from tests.e2e.scene import owned_by, ready, stamp
from tests.e2e.web.looking import assert_fits, behind_a_prefix, follow
from tests.lab import Exporter, kinds, wait_for
from tests.lab.incidents.agreement import faults_on_page
from tests.lab.incidents.workloads import SERVICE_SPEC, workload
from tests.unit.dashboards import grafana

GROUP = "incident-pages.example.com"
EAST, WEST = "pages-east", "pages-west"
OPERATOR = f"{EAST}/shop-operator"
CONFIG = f"""
thresholds: {{confirm_for: 0, child_missing_after: 1, bridge: 20}}
patience: [{{kind: Shop, wait: 1s}}]
operators: [{{namespace: {EAST}, name: shop-operator, kind: Shop.{GROUP}}}]
"""
YEAR = 365 * 86_400
FOUGHT, BEREFT, CLOSED = (f"Shop {name}" for name in (f"{EAST}/fought", f"{WEST}/bereft", f"{WEST}/closed"))
MALL = "Mall central"


@pytest.fixture(scope="module")
def story(plane, tmp_path_factory):
    client = plane.client("shop-operator")
    for namespace in (EAST, WEST):
        client.namespace(namespace)
    shops, malls = client.define("Shop", GROUP), client.define("Mall", GROUP, namespaced=False)
    east, west, services = shops.within(EAST), shops.within(WEST), client.resource(kinds.SERVICE, WEST)
    old = {"creationTimestamp": stamp(time.time() - YEAR), "namespace": EAST}
    status = {"conditions": [ready("True", time.time() - YEAR)]}
    plane.etcd.load(shops.kind, [east.manifest("fought", metadata=old, spec={"size": 1}, status=status)])
    # The server records no managers of an object that has none, until it is applied.
    east.by("helm").apply("fought", spec={"size": 1})
    malls.create("central", spec={"size": 1})
    for name in ("bereft", "closed"):
        shop = west.create(name, spec={})
        west.patch_status(name, conditions=[ready()])
        services.create(f"{name}-web", metadata=owned_by(shop), spec=SERVICE_SPEC)

    client.resource(kinds.DEPLOYMENT, EAST).create("shop-operator", spec=workload("shop-operator", replicas=0))

    flags = (f"--storage.path={tmp_path_factory.mktemp('history')}", f"--include=*.{GROUP}")
    with Exporter(plane.kubeconfig(), *flags, config=CONFIG) as exporter:

        def findings(status):
            """A view of the page takes a new reading at once."""
            return exporter.get("/") and exporter.findings(status=status)

        for name in ("bereft", "closed"):
            services.delete(f"{name}-web")
        for manager, size in [("policy", 2), ("helm", 1)] * 4:
            east.by(manager).patch("fought", spec={"size": size})
            malls.by(manager).patch("central", spec={"size": size})
        wait_for(lambda: findings("open"), lambda found: len(found) == 4)
        west.delete("closed")
        wait_for(lambda: findings("ended"))
        exporter.restart()
        wait_for(lambda: exporter.scrape().value("reconcile_exporter_storage_up"))
        with behind_a_prefix(exporter) as url:
            yield SimpleNamespace(exporter=exporter, url=url)


def subjects(page, section="main"):
    rows = page.locator(f"{section} tr[data-subject]")
    return sorted(rows.evaluate_all("rows => rows.map(row => row.dataset.subject)"))


def test_each_fault_shows_once_and_an_ended_one_says_how_it_ended(tab, story):
    tab.goto(f"{story.url}/")
    assert subjects(tab) == subjects(tab, "#findings") == sorted([FOUGHT, BEREFT, CLOSED, MALL])
    assert "its object was deleted" in tab.inner_text("tr[data-standing=ended]")
    assert {fault.subject for fault in faults_on_page(story.exporter)} == {FOUGHT, BEREFT, MALL}
    assert tab.locator("#storage").count() == 0
    assert_fits(tab)


@pytest.mark.parametrize(
    ("query", "found", "kinds_shown"),
    [
        (f"operator={OPERATOR}", [FOUGHT, BEREFT, CLOSED], ["Shop"]),
        ("operator=SHOP-operator&status=ended", [CLOSED], ["Shop"]),
        (f"kind=mall.{GROUP}", [MALL], ["Mall"]),
        (f"namespace={WEST}&blame=unknown&kind=", [BEREFT, CLOSED], ["Shop"]),
        ("alert=OperatorFieldFight", [FOUGHT, MALL], ["Mall", "Shop"]),
        ("blame=object", [], []),
        ("namespace=%22%3E%3Cimg%20src%3Dx%3E&name=%22%3E%3Cimg%20src%3Dx%3E", [], []),
    ],
)
def test_every_section_obeys_the_filter(tab, story, query, found, kinds_shown):
    tab.goto(f"{story.url}/?{query}")
    assert subjects(tab) == sorted(found)
    assert sorted(tab.locator("#kinds td b").all_inner_texts()) == [f"{kind}.{GROUP}" for kind in kinds_shown]
    assert tab.locator("#operators td b").all_inner_texts() == [OPERATOR] * ("Shop" in kinds_shown)
    assert tab.locator("img").count() == 0


def test_the_keyboard_alone_filters_and_opens_a_timeline(tab, story):
    def tab_to(selector):
        for _ in range(30):
            tab.keyboard.press("Tab")
            if tab.locator(f"{selector}:focus-visible").count():
                return
        pytest.fail(f"{selector} never got the focus")

    tab.goto(f"{story.url}/")
    tab_to("select[name=namespace]")
    tab.keyboard.type(EAST)
    tab_to("button")
    with tab.expect_navigation():
        tab.keyboard.press("Enter")
    assert (subjects(tab), tab.get_by_label("Namespace").input_value()) == ([FOUGHT], EAST)
    tab_to("td b a")
    with tab.expect_navigation():
        tab.keyboard.press("Enter")
    assert tab.inner_text("h1") == FOUGHT


def test_pages_follow_one_another_and_keep_the_filter(tab, story):
    tab.goto(f"{story.url}/?kind=Shop&limit=2")
    first = subjects(tab)
    follow(tab, "Next")
    assert (first, subjects(tab)) == (sorted([FOUGHT, BEREFT]), [CLOSED])
    assert tab.locator(".pager > *").all_inner_texts() == ["Previous", "3 to 3 of 3"]
    tab.goto(f"{story.url}/?kind=Shop&offset=50")
    follow(tab, "Go to the first")
    assert len(subjects(tab)) == 3


def test_a_fight_on_a_year_old_object_is_drawn_and_told(tab, story):
    tab.goto(f"{story.url}/objects/{GROUP}/shop/{EAST}/fought")
    assert tab.locator(".lane.writer b").all_inner_texts() == ["helm", "policy"]
    assert tab.inner_text(".lane.turns") == "take turns on spec.size"
    assert tab.locator(".lane.writer .fought .mark").count() >= 4
    assert "365d before" in tab.text_content(".axis")
    assert tab.locator(".lane.state .gap").count() == 1
    assert tab.inner_text("#why pre") == f"reconcile-exporter why Shop.{GROUP}/fought -n {EAST}"
    told = tab.get_by_role("list").inner_text()
    assert all(text in told for text in ("policy wrote the spec", "began OperatorFieldFight", "not running"))
    assert_fits(tab)


def test_a_deleted_object_still_has_its_page(tab, story):
    tab.goto(f"{story.url}/?status=ended")
    follow(tab, CLOSED)
    assert tab.inner_text(".verdict .pill") == "deleted"
    assert tab.inner_text(".lane.child") == "Service closed-web\ndeleted once"
    assert "ended OperatorChildMissing: its object was deleted" in tab.inner_text("ol")


@pytest.mark.parametrize("path", ["/?limit=1", f"/objects/{GROUP}/Mall/_/central", "/objects/a/B/c/d", "/?limit=0"])
def test_every_link_works_behind_a_prefix(tab, story, complaints, path):
    if tab.goto(story.url + path).status != 200:
        assert "status of 40" in complaints.pop()
    addresses = set(tab.evaluate("[...document.links].map(a => a.href).concat([...document.forms].map(f => f.action))"))
    assert len(addresses) >= 4
    assert {address: tab.request.get(address).status for address in addresses} == dict.fromkeys(addresses, 200)


def test_a_dashboards_links_lead_to_an_object_a_kind_and_an_operator(tab, story):
    (panel,) = (each for each in grafana.panels(grafana.FLEET) if each["title"] == "Suspect objects")
    mall = {"group": GROUP, "kind": "Mall", "object_name": "central"}
    tab.goto(grafana.address_on_the_page(panel, "object_name", mall, story.url))
    assert tab.url == f"{story.url}/objects/{GROUP}/Mall/_/central"
    assert tab.inner_text("#why pre") == f"reconcile-exporter why Mall.{GROUP}/central"
    tab.goto(grafana.address_on_the_page(panel, "kind", mall, story.url))
    assert subjects(tab) == [MALL]
    operator = {"operator_namespace": EAST, "operator": "shop-operator"}
    tab.goto(grafana.address_on_the_page(panel, "operator", operator, story.url))
    assert subjects(tab) == sorted([FOUGHT, BEREFT, CLOSED])


@pytest.mark.parametrize(
    ("path", "status", "text"),
    [
        ("/?blame=me", 400, "the parameter blame must be one of"),
        ("/?%3Cb%3E=1", 400, "the parameter &lt;b&gt; is not one of"),
        ("/objects?kind=Shop", 400, "the parameter name is missing"),
        (f"/objects/{GROUP}/Shop/{EAST}/never", 404, "It does not exist"),
        (f"/objects/_/Shop/{EAST}/fought", 404, f"It watches Shop.{GROUP}."),
        ("/objects/_/%3Cb%3E/_/%1B%FF", 404, "does not watch &lt;b&gt;."),
    ],
)
def test_a_wrong_address_gets_a_page_that_says_what_is_wrong(story, path, status, text):
    answer = story.exporter.get(path)
    assert (answer.status, answer.headers["Content-Type"]) == (status, "text/html; charset=utf-8")
    assert text in answer.data.decode()
    assert answer.headers["Content-Security-Policy"].startswith("default-src 'none'")
