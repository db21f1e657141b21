import pytest

from tests.unit.signals.requests.rig import Rig


@pytest.fixture
def rig():
    return Rig()
