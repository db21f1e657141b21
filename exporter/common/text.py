"""Names from a cluster or a file can hold line breaks and terminal escapes. This makes them safe to show."""


def printable(text: str, limit: int = 253) -> str:
    """One line of at most `limit` characters, with escapes in place of whatever could steer a terminal."""
    shown = text[: limit + 1]
    if not shown.isprintable():
        shown = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in shown)
    return shown if len(shown) <= limit else (shown[: max(limit - 3, 0)] + "...")[:limit]
