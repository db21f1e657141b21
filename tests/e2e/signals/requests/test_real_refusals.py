"""What the real API server's audit events and metrics say of each sort of refusal."""

import contextlib

import pytest
from prometheus_client.parser import text_string_to_metric_families

from exporter.signals.requests.audit_event import Denial, read_request
from exporter.signals.requests.refusal import may_be_probe, stops_work
from tests.lab import ApiError, ControlPlane, kinds, wait_for
from tests.lab.audit import SHIPPED
from tests.lab.webhook import DenyingWebhook, UntrustedWebhook

GROUP = "refused.example.com"
QUOTA = kinds.Kind("", "v1", "ResourceQuota", "resourcequotas")


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    return tmp_path_factory.mktemp("audit") / "audit.log"


@pytest.fixture(scope="module")
def logging_plane(log):
    with ControlPlane(flags=[f"--audit-policy-file={SHIPPED / 'policy.yaml'}", f"--audit-log-path={log}"]) as plane:
        yield plane


@pytest.fixture(scope="module")
def operator(logging_plane):
    client = logging_plane.client("operator", token=logging_plane.service_account_token("operator"))
    logging_plane.grant("system:serviceaccount:default:operator", ["", GROUP], ["configmaps", "widgets"], ["*"])
    wait_for(lambda: client.serves(kinds.CONFIG_MAP.path()))
    return client


@pytest.fixture(scope="module")
def widgets(logging_plane, operator):
    return operator.resource(logging_plane.client().define("Widget", GROUP).kind)


@pytest.fixture
def refusal(log):
    def refusal(code, send):
        """Sends a request until its audit event has this code, and returns it as the exporter reads it."""
        start = log.stat().st_size

        def logged():
            with contextlib.suppress(ApiError):
                send()
            requests = filter(None, map(read_request, log.read_bytes()[start:].splitlines()))
            return next((each for each in requests if each.code == code), None)

        return wait_for(logged, interval=0.3)

    return refusal


def test_a_missing_right(operator, refusal):
    pods = operator.resource(kinds.POD)
    once, informers = refusal(403, pods.list), refusal(403, lambda: pods.watch("1"))
    assert (once.denial, stops_work(once), may_be_probe(once)) == (Denial.UNAUTHORIZED, True, True)
    assert (informers.verb, stops_work(informers)) == ("watch", True)


def test_a_terminating_namespace_and_a_full_quota(logging_plane, operator, refusal):
    admin, settings = logging_plane.client(), operator.resource(kinds.CONFIG_MAP)
    admin.resource(kinds.NAMESPACE).delete(admin.namespace("leaving"))
    quotas, none = admin.resource(QUOTA, admin.namespace("full")), {"configmaps": "0"}
    quotas.patch_status(quotas.create("none", spec={"hard": none}), hard=none, used=none)
    for namespace, denial in (("leaving", Denial.NAMESPACE_TERMINATING), ("full", Denial.QUOTA)):
        within = settings.within(namespace)
        request = refusal(403, lambda within=within: within.create(None, metadata={"generateName": "a-"}))
        assert (request.denial, stops_work(request)) == (denial, False)


@pytest.mark.parametrize(("code", "mebibytes"), [(500, 2), (413, 4)])
def test_an_object_that_is_too_large(code, mebibytes, widgets, refusal):
    widgets.apply("large", spec={})
    request = refusal(code, lambda: widgets.patch("large", spec={"text": "x" * (mebibytes << 20)}))
    assert (request.name, stops_work(request), may_be_probe(request)) == ("large", True, False)


def test_only_a_call_that_failed_is_a_calling_error(logging_plane, widgets, refusal):
    widgets.create("judged", spec={})
    for webhook, name, code in ((UntrustedWebhook, "untrusted", 500), (DenyingWebhook, "denying", 400)):
        with webhook(logging_plane, widgets, f"{name}.{GROUP}"):
            assert stops_work(refusal(code, lambda: widgets.patch("judged", spec={})))
    families = text_string_to_metric_families(logging_plane.client().send("GET", "/metrics").data.decode())
    counted = {
        (sample.labels["name"].partition(".")[0], sample.labels["error_type"])
        for family in families
        for sample in family.samples
        # The parser adds the suffix that this counter lacks.
        if sample.name.removesuffix("_total") == "apiserver_admission_webhook_rejection_count"
    }
    assert counted == {("untrusted", "calling_webhook_error"), ("denying", "no_error")}
