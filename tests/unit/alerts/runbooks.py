"""The runbooks' texts, by alert."""

import re

from alerts.render import HERE

RUNBOOKS = {path.stem: path.read_text() for path in sorted((HERE / "runbooks").glob("*.md"))}


def blocks(text, language):
    return re.findall(f"^```{language}\n(.*?)^```$", text, re.DOTALL | re.MULTILINE)
