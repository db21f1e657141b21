import pytest

from tests.e2e.deploy.site import Site
from tests.lab import ControlPlane


@pytest.fixture(scope="package")
def site():
    """A control plane of its own: being blind to nothing depends on every CRD in it."""
    with ControlPlane(users=["tenant"]) as plane:
        yield Site(plane)
