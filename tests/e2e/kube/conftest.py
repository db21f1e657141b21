import re

import pytest

from tests.lab import ControlPlane, Proxy
from tests.lab.issuer import Issuer


@pytest.fixture(scope="package")
def issuer(tmp_path_factory):
    with Issuer(tmp_path_factory.mktemp("issuer")) as running:
        yield running


@pytest.fixture(scope="package")
def plane(issuer):
    """Not the shared one: these tests restart it, and leave huge objects and broken kinds behind."""
    with ControlPlane(flags=issuer.flags) as control_plane:
        yield control_plane


@pytest.fixture
def group(request):
    """An API group for this test alone."""
    return re.sub(r"[^a-z0-9]+", "-", request.node.name.lower())[-50:].strip("-") + ".kube.test"


@pytest.fixture
def widgets(plane, group):
    return plane.client().define("Widget", group)


@pytest.fixture
def proxy(plane):
    with Proxy(plane) as running:
        yield running
