import pytest

from tests.lab import ControlPlane


@pytest.fixture(scope="session")
def plane():
    """One control plane for all tests: keep to an API group of your own, and start another to stop or compact it."""
    with ControlPlane() as control_plane:
        yield control_plane
