import pytest

from tests.lab import ControlPlane
from tests.lab.audit import Audit


@pytest.fixture(scope="module")
def audit():
    with Audit(batch_wait=0.2) as piece:
        yield piece


@pytest.fixture(scope="module")
def audited_plane(audit):
    with ControlPlane(flags=audit.apiserver_flags) as plane:
        yield plane
