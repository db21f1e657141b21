import re

import pytest

from tests.lab import ControlPlane, Proxy


@pytest.fixture(scope="package")
def plane():
    """Not the shared one: these tests restart it, and leave huge objects and broken kinds behind."""
    with ControlPlane() as control_plane:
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
