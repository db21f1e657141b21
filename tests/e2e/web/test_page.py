"""The page, in a real Chromium."""

import subprocess
from pathlib import Path

import pytest

from exporter.findings.rules import all_rules
from tests.e2e.web.looking import assert_fits, follow
from tests.lab import Exporter, kinds, wait_for

ROOT = Path(__file__).parents[3]
RUNBOOKS = sorted((ROOT / "alerts/runbooks").glob("*.md"))
MANAGERS = ("<script>document.title='taken'</script>", "\"'><img src=x onerror=alert(1)>&amp;")
# Of all kinds, only RBAC's allow such a name.
ROLE = "<svg onload=alert(1)>'$(echo ran)#?{x}\N{RIGHT-TO-LEFT OVERRIDE}" + "w" * 150


@pytest.fixture(scope="module")
def exporter(plane, shop):
    built_in = ["", "apps", "batch", "policy", *(f"{name}.k8s.io" for name in ("networking", "coordination"))]
    plane.grant("viewer", [*built_in, kinds.CRD.group, kinds.ROLE.group, "admissionregistration.k8s.io"])
    plane.grant("viewer", [shop.group], ["orders", "refunds"])
    roles = plane.client().resource(kinds.ROLE)
    role = roles.create(ROLE, rules=[])
    path = role | {"metadata": {"name": "".join(f"%{byte:02X}" for byte in ROLE.encode())}}
    with Exporter(plane.kubeconfig("viewer"), "--include", f"*.{shop.group}") as running:
        wait_for(lambda: running.scrape().total("reconcile_exporter_watch_up", group=shop.group), lambda up: up == 2)
        for turn in range(8):
            roles.by(MANAGERS[turn % 2]).patch(path, metadata={"labels": {"side": str(turn % 2)}})
        wait_for(lambda: running.scrape().total("reconcile_fight_recent_reverts"), lambda reverts: reverts >= 3)
        yield running
    roles.delete(path)


@pytest.fixture
def page(tab, exporter):
    requests = []
    tab.on("request", lambda request: requests.append(request.url))
    tab.goto(exporter.url)
    assert requests == [f"{exporter.url}/"]
    return tab


def test_it_shows_faults_blind_spots_and_kinds(page, shop):
    assert page.inner_text("h1") == "2 faults, and blind to 1 kind"
    stuck = page.locator("tr", has_text="Order default/stuck").inner_text()
    assert all(text in stuck for text in ("open", "OperatorRolloutStuck", "2h", "threshold 1h", "Ready"))
    assert page.locator("#blind li").all_inner_texts() == [f"Cart.{shop.group}"]
    assert page.locator("#blind .pill.plain").all_text_contents() == ["not granted"]
    assert page.inner_text("#blind pre") == "reconcile-exporter rbac | kubectl apply -f -"
    assert "planted-value" not in page.content()

    empty = page.get_by_text(f"Refund.{shop.group}")
    assert not empty.is_visible()
    page.get_by_text("1 without objects").click()
    assert empty.is_visible()


def test_hostile_names_stay_text_and_keep_within_the_page(page):
    fight = page.locator("tr", has_text="OperatorFieldFight").inner_text()
    assert all(manager in fight for manager in MANAGERS)
    assert "<svg onload=alert(1)>'$(echo ran)#?{x}\\u202ewww" in fight
    assert page.locator("script, img, svg").count() == 0
    assert_fits(page)


def test_hostile_names_stay_text_in_a_link_a_drawing_and_a_shell(page):
    follow(page, "onload")
    assert sorted(page.locator(".lane.writer b").all_inner_texts()) == sorted(MANAGERS)
    tooltips = " ".join(page.locator("svg title").all_text_contents())
    assert all(manager in tooltips and manager in page.inner_text("ol") for manager in MANAGERS)
    assert page.locator("script, img, [onload], [onerror]").count() == 0
    assert_fits(page)

    command = page.inner_text("#why pre").replace("reconcile-exporter", "printf '%s\\n'", 1)
    words = subprocess.run(["sh", "-c", command], capture_output=True, text=True, check=True).stdout.splitlines()
    assert words == ["why", f"Role.{kinds.ROLE.group}/{ascii(ROLE)[1:-1]}", "-n", "default"]


def test_a_blind_kind_is_named_on_the_404_of_its_object(exporter, shop):
    answer = exporter.get(f"/objects/{shop.group}/Cart/default/fine")
    assert answer.status == 404
    assert f"is blind to Cart.{shop.group}" in answer.data.decode()


def test_the_policy_would_stop_a_script_that_got_in(page, complaints):
    page.evaluate("document.body.append(Object.assign(document.createElement('script'), {text: 'window.ran = 1'}))")
    assert page.evaluate("window.ran") is None
    assert "Content Security Policy" in complaints.pop()


def test_it_is_light_or_dark(page):
    for scheme, background in (("light", "rgb(245, 246, 248)"), ("dark", "rgb(18, 21, 27)")):
        page.emulate_media(color_scheme=scheme)
        assert page.evaluate("getComputedStyle(document.body).backgroundColor") == background


def test_a_suspect_leads_to_its_runbook(page):
    follow(page, "OperatorRolloutStuck")
    assert page.inner_text("body").strip() == (ROOT / "alerts/runbooks/OperatorRolloutStuck.md").read_text().strip()


def test_every_runbook_is_served_and_nothing_else(exporter):
    assert {runbook.stem for runbook in RUNBOOKS} == {rule.alert for rule in all_rules()}
    for runbook in RUNBOOKS:
        assert exporter.get(f"/runbooks/{runbook.name}").data == runbook.read_bytes()
    for name in ("Nothing.md", "..%2F..%2FREADME.md", "", "x" * 300 + ".md"):
        assert exporter.get(f"/runbooks/{name}").status == 404


def test_a_view_does_not_use_up_the_zero_of_a_new_counter(exporter, shop):
    exporter.scrape()
    shop.orders.create("new", spec={"size": 1})
    shop.orders.by("newcomer").patch("new", spec={"size": 2})

    def scraped():
        assert exporter.get("/").status == 200
        return exporter.scrape().value("reconcile_writes_total", manager="newcomer")

    assert [wait_for(scraped, lambda value: value is not None), scraped()] == [0, 1]
    shop.orders.delete("new")
