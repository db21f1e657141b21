"""What the real API server's audit log says of a 401, on which the audit alert's list of codes rests."""

import json

import pytest

from exporter.signals.requests.audit_event import read_request
from tests.lab import ApiError, ControlPlane, kinds, wait_for


def test_the_event_of_a_401_names_no_user(tmp_path):
    policy, log = tmp_path / "policy.yaml", tmp_path / "audit.log"
    rules = [{"level": "Metadata", "resources": [{"group": "", "resources": ["pods"]}]}]
    policy.write_text(json.dumps({"apiVersion": "audit.k8s.io/v1", "kind": "Policy", "rules": rules}))
    with ControlPlane(flags=[f"--audit-policy-file={policy}", f"--audit-log-path={log}"]) as plane:
        revoked = plane.client(token=plane.service_account_token("operator"))
        plane.client().resource(kinds.SERVICE_ACCOUNT).delete("operator")

        def refusals():
            with pytest.raises(ApiError, match=r"^40[13]"):
                revoked.resource(kinds.POD).list()
            requests = map(read_request, log.read_bytes().splitlines())
            return {(each.user, each.verb, each.counts) for each in requests if each and each.code == 401}

        assert wait_for(refusals) == {("", "list", True)}
