"""How users name kinds, in flags and in the config file."""

from fnmatch import fnmatchcase


def matches_kind(glob: str, group: str, kind: str) -> bool:
    """Whether a glob matches `Kind.group` or the bare `Kind`, in any letter case. `Kind.` names the core group."""
    return any(fnmatchcase(name.lower(), glob.lower()) for name in (f"{kind}.{group}", kind))
