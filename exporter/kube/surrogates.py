"""JSON may escape half of a surrogate pair, as a truncated emoji leaves it. Go reads that; our decoder refuses it."""

import re

# Whole pairs and escaped backslashes are matched too, so that no part of one is taken for a lone half.
_ESCAPE = re.compile(rb"\\(?:\\|u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|(u[dD][89a-fA-F]\w\w))")


def mend_surrogates(data: bytes) -> bytes:
    """`data`, at the same length, with U+FFFD in place of each lone surrogate. That is how Go reads them."""
    return _ESCAPE.sub(lambda escape: rb"\ufffd" if escape[1] else escape[0], data)
