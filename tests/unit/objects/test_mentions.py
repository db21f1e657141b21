import re
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exporter.objects.mentions import mention_of, mentions_in

NAME = r"[A-Za-z0-9](?:[\w.-]*[A-Za-z0-9])?"
NAME_WITH_COLONS = r"(?<![\w.:-])[\w.-]+(?::[\w.-]+)+"


@pytest.mark.parametrize("few", [0, 256], ids=["sorted", "unsorted"])
@given(text=st.text("ab1.-_: /é\n", max_size=14))
def test_a_name_is_mentioned_only_as_a_whole_token(few, text):
    with patch("exporter.objects.mentions._FEW", few):
        mentions = mentions_in([text, "other", "and/more"])
    tokens = {token for pattern in (NAME, NAME_WITH_COLONS) for token in re.findall(pattern, text, re.ASCII)}
    pieces = {text[start:end] for end in range(len(text) + 1) for start in range(end)}
    assert {piece for piece in pieces if mention_of(piece) in mentions} == tokens
