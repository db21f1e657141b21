"""The pages while the history is in trouble, and the filter on what is only a suspect."""

import asyncio
import re

import pytest
from aiohttp import web
from aiohttp.test_utils import TestClient, TestServer
from msgspec.structs import replace

from exporter.history.keeper import HistoryUnavailable
from exporter.history.model import FindingFilter, ObjectName, Timeline
from exporter.signals import operator_health
from exporter.signals.children.missing_children import CHILD_MISSING
from exporter.signals.history_health import StorageProblem, StorageStatus
from exporter.web import layout, object_page, page_routes
from exporter.web.narrowing import narrowed
from tests.unit.findings.test_overview import WIDGET, Rig


class StuckHistory:
    async def findings(self, _):
        raise HistoryUnavailable

    timeline = findings


@pytest.fixture
def overview():
    rig = Rig()
    rig.stream("Widget").up()
    rig.stream("Gadget").down("forbidden")
    operator = operator_health.INFO.sample(("system", "widgeteer", *WIDGET[:2]), 1)
    return rig.after(0, operator, CHILD_MISSING.sample((*WIDGET, *WIDGET), 9000))


def view(overview, path):
    async def get():
        app = web.Application()
        page_routes.add_routes(app, lambda: True, lambda: overview, StuckHistory(), "")
        async with TestClient(TestServer(app)) as client, client.get(path) as answer:
            return answer.status, await answer.text()

    return asyncio.run(get())


def test_without_an_answer_from_the_store_the_faults_show_as_suspects(overview):
    status, text = view(overview, "/")
    assert (status, re.findall('<tr data-standing="(.*?)"', text)) == (200, ["fault"])
    assert all(part in text for part in ("The history does not answer", 'id="blind"', 'id="kinds"', "<form"))


def test_without_an_answer_from_the_store_an_objects_page_still_has_the_command(overview):
    status, text = view(overview, "/objects/example.com/Widget/shop/a")
    assert status == 503
    assert "reconcile-exporter why Widget.example.com/a -n shop" in text


@pytest.mark.parametrize(
    ("operator", "state", "shown"),
    [("system/widgeteer", "failing", 1), ("system/widgeteer", "converged", 0), ("system/other", "failing", 0)],
)
def test_the_page_of_an_object_in_trouble_says_what_is_wrong_with_its_operator(overview, operator, state, shown):
    (of_a_sibling,) = overview.suspects
    refused = replace(of_a_sibling, alert="OperatorRequestsFailing", labels={}, detail="It gets 403")
    name = ObjectName(*WIDGET[:3], "b")
    timeline = Timeline(object=name, read_at=0, operator=operator, state=state, findings=[], entries=[])
    text = object_page.render(timeline, replace(overview, suspects=[of_a_sibling, refused]), StorageStatus())
    assert (text.count("Its operator has"), text.count("It gets 403")) == (shown, shown)


@pytest.mark.parametrize(
    ("wanted", "suspects", "blind"),
    [
        ({"operator": "System/Widgeteer", "kind": "widget", "namespace": "shop", "name": "a"}, 1, 0),
        ({"operator": "widgeteer", "blame": "unknown"}, 1, 0),
        ({"operator": "other/widgeteer"}, 0, 0),
        ({"kind": "Widget.example.org"}, 0, 0),
        ({"kind": "Gadget.example.com"}, 0, 1),
        ({"namespace": "other"}, 0, 1),
        ({"blame": "operator"}, 0, 1),
    ],
)
def test_suspects_and_blind_spots_obey_the_filter(overview, wanted, suspects, blind):
    shown = narrowed(overview, FindingFilter(**wanted), [])
    assert (len(shown.suspects), len(shown.blind)) == (suspects, blind)


@pytest.mark.parametrize("problem", StorageProblem)
def test_each_problem_of_the_store_is_told(problem):
    note = layout.storage_note(StorageStatus("/data", problem, "<detail>"))
    assert re.search(r"only in memory for now. The store in /data is not used: \w.* \(&lt;detail&gt;\)", note)


def test_a_history_in_memory_or_set_aside_is_told():
    assert "--storage.path" in layout.storage_note(StorageStatus())
    assert "moved aside" in layout.storage_note(StorageStatus("/data", set_aside=1))
