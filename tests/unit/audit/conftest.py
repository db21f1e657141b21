import pytest

from tests.unit.audit.rig import Rig


@pytest.fixture
def rig():
    return Rig()
