import re
from pathlib import Path

import msgspec

from exporter.common.documents import load_documents
from exporter.state import reasons
from exporter.state.profile import Profile
from tests.unit.state.shorthand import outcome

MANUAL = (Path(__file__).parents[3] / "docs" / "states.md").read_text()


def test_every_reason_and_profile_key_is_described():
    words = [value for name, value in vars(reasons).items() if name.isupper() and isinstance(value, str)]
    assert [word for word in (*words, *Profile.__struct_fields__) if f"`{word}`" not in MANUAL] == []


def test_the_example_profile_works():
    (config,) = load_documents(re.search(r"```yaml\n(.*?)```", MANUAL, re.DOTALL)[1].encode(), "states.md")
    profiles = msgspec.convert(config["profiles"], list[Profile])
    assert outcome("Sealed=True Ready=True", "Database.example.com", profiles=profiles) == "failing Sealed"
